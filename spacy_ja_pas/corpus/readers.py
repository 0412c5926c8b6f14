"""Training readers: each call is one epoch, newly shuffled and varied."""

import random
from collections.abc import Iterator
from functools import cached_property
from itertools import count
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.vocab import Vocab

from ..gold import Annotation, Arrangement
from ..storage import text_of
from .knp import CorpusError
from .omissions import vary
from .scramble import WrittenSentence, training_pair, written_sentences


def read_documents(path: Path) -> list[tuple[str, Annotation]]:
    """From a DocBin file, or all those under a folder."""
    vocab = Vocab()
    files = sorted(walk_corpus(path, ".spacy"))
    if not files:
        raise CorpusError(f"no documents in {path}; run `spacy project run convert` first")
    return [(text_of(doc), Annotation.of(doc)) for file in files for doc in DocBin().from_disk(file).get_docs(vocab)]


class DocumentReader:
    def __init__(self, path: Path, variation_rate: float) -> None:
        self.path = path
        self.variation_rate = variation_rate
        self.epochs = count()

    @cached_property
    def documents(self) -> list[tuple[str, Annotation]]:
        return read_documents(self.path)

    def __call__(self, nlp: Language) -> Iterator[Example]:
        rng = random.Random(next(self.epochs))
        for document in rng.sample(self.documents, len(self.documents)):
            yield untokenized_example(nlp.vocab, *vary(document, self.variation_rate, rng))


class ScramblingReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.epochs = count()

    @cached_property
    def sentences(self) -> list[WrittenSentence]:
        return [sentence for document in read_documents(self.path) for sentence in written_sentences(*document)]

    def __call__(self, nlp: Language) -> Iterator[Example]:
        rng = random.Random(next(self.epochs))
        for sentence in rng.sample(self.sentences, len(self.sentences)):
            yield untokenized_example(nlp.vocab, *training_pair(sentence, rng))


def untokenized_example(vocab: Vocab, text: str, gold: Annotation | Arrangement) -> Example:
    """The networks find their own words, so training need not wait for the host's tokenizer."""
    doc = gold.attach(Doc(vocab, words=[text], spaces=[False]))
    return Example(doc, doc)
