"""Training readers: each call is one epoch, newly shuffled and varied."""

import random
from collections.abc import Iterator
from functools import cached_property
from itertools import count, cycle, islice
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
            doc = untokenized(nlp.vocab, *vary(document, self.variation_rate, rng))
            yield Example(doc, doc)


class ScramblingReader:
    """An epoch is every annotated sentence and, if there is parsed prose, `prose_ratio` times as many of its."""

    def __init__(self, path: Path, prose: Path | None, prose_ratio: int) -> None:
        self.path = path
        self.prose = prose
        self.prose_ratio = prose_ratio
        self.epochs = count()

    @cached_property
    def sentences(self) -> list[WrittenSentence]:
        return _sentences_in(self.path)

    @cached_property
    def endless_prose(self) -> Iterator[WrittenSentence]:
        sentences = _sentences_in(self.prose) if self.prose else []
        return cycle(random.Random(0).sample(sentences, len(sentences)))

    def __call__(self, nlp: Language) -> Iterator[Example]:
        rng = random.Random(next(self.epochs))
        sentences = [*self.sentences, *islice(self.endless_prose, self.prose_ratio * len(self.sentences))]
        rng.shuffle(sentences)
        for sentence in sentences:
            doc = untokenized(nlp.vocab, *training_pair(sentence, rng))
            yield Example(doc, doc)


def _sentences_in(path: Path) -> list[WrittenSentence]:
    return [sentence for document in read_documents(path) for sentence in written_sentences(*document)]


def untokenized(vocab: Vocab, text: str, gold: Annotation | Arrangement) -> Doc:
    """The networks find their own words, so training need not wait for the host's tokenizer."""
    return gold.attach(Doc(vocab, words=[text], spaces=[False]))
