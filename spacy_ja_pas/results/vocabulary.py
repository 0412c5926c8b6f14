"""Keep spaCy's vocabulary, which never forgets a word, from growing with the input."""

from spacy.lang.ja import Japanese, JapaneseTokenizer
from spacy.tokens import Doc
from spacy.vocab import Vocab, create_vocab
from sudachipy import SplitMode

from ..text.words import dictionary

_MOST_STRINGS = 20_000


class ForgetfulTokenizer(JapaneseTokenizer):
    """Starts a new Vocab now and then. Unlike a memory zone, that leaves every Doc whole: the old one goes with them.

    Only for a pipeline that needs nothing from its own Vocab, such as vectors.
    """

    def __init__(self, vocab: Vocab) -> None:
        super().__init__(vocab)
        self.tokenizer = dictionary().create(SplitMode.A)

    def __call__(self, text: str) -> Doc:
        if len(self.vocab.strings) > _MOST_STRINGS:
            self.vocab = create_vocab(Japanese.lang, Japanese.Defaults)
        return super().__call__(text)
