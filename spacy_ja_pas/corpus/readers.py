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
from .knp import CorpusError
from .splitting import split_clauses


class _AnnotatedReader:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.epochs = count()

    @cached_property
    def documents(self) -> list[tuple[str, Annotation]]:
        vocab = Vocab()
        files = sorted(walk_corpus(self.path, ".spacy"))
        found = [(doc.text, Annotation.of(doc)) for file in files for doc in DocBin().from_disk(file).get_docs(vocab)]
        if not found:
            raise CorpusError(f"no training documents in {self.path}; run `spacy project run convert` first")
        return found


class DocumentReader(_AnnotatedReader):
    def __init__(self, path: Path, split_rate: float) -> None:
        super().__init__(path)
        self.split_rate = split_rate

    def __call__(self, nlp: Language) -> Iterator[Example]:
        rng = random.Random(next(self.epochs))
        for text, annotation in rng.sample(self.documents, len(self.documents)):
            yield untokenized_example(nlp.vocab, *split_clauses(text, annotation, self.split_rate, rng))


def untokenized_example(vocab: Vocab, text: str, gold: Annotation | Arrangement) -> Example:
    """The networks find their own words, so training need not wait for the host's tokenizer."""
    doc = gold.attach(Doc(vocab, words=[text], spaces=[False]))
    return Example(doc, doc)
