"""Training readers: each call is one epoch, newly shuffled and varied."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count, cycle, islice
from pathlib import Path
from typing import Generic, TypeVar

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.vocab import Vocab

from ...results.storage import text_of
from ..gold import Annotation, Arrangement, SoftLabels, labels_of
from .chains import Chains
from .knp import CorpusError
from .omissions import vary
from .scramble import WrittenSentence, training_pair, written_sentences

Item = TypeVar("Item")


def read_documents(path: Path) -> list[tuple[str, Annotation]]:
    """From a DocBin file, or all those under a folder."""
    return [(text_of(doc), Annotation.of(doc)) for doc in _docs_in(path)]


def _docs_in(path: Path) -> Iterator[Doc]:
    vocab = Vocab()
    files = sorted(walk_corpus(path, ".spacy"))
    if not files:
        raise CorpusError(f"no documents in {path}; run `spacy project run convert` first")
    return (doc for file in files for doc in DocBin().from_disk(file).get_docs(vocab))


class _Reader(Generic[Item]):
    """An epoch is all that `path` holds and, from each model-labelled folder, its ratio times as many items."""

    def __init__(self, path: Path, labelled: Sequence[tuple[Path | None, float]]) -> None:
        self.path = path
        self.labelled = labelled
        self.epochs = count()

    def items_in(self, path: Path) -> list[Item]:
        raise NotImplementedError

    def varied(self, item: Item, rng: random.Random) -> tuple[str, Annotation | Arrangement | SoftLabels]:
        raise NotImplementedError

    @cached_property
    def annotated(self) -> list[Item]:
        return self.items_in(self.path)

    @cached_property
    def endless(self) -> list[tuple[Iterator[Item], float]]:
        pools = ((self.items_in(path), ratio) for path, ratio in self.labelled if path)
        return [(cycle(random.Random(0).sample(items, len(items))), ratio) for items, ratio in pools]

    def __call__(self, nlp: Language) -> Iterator[Example]:
        rng = random.Random(next(self.epochs))
        items = list(self.annotated)
        for pool, ratio in self.endless:
            items += islice(pool, round(ratio * len(self.annotated)))
        for item in rng.sample(items, len(items)):
            doc = untokenized(nlp.vocab, *self.varied(item, rng))
            yield Example(doc, doc)


class DocumentReader(_Reader[tuple[str, Annotation | SoftLabels]]):
    def __init__(self, path: Path, variation_rate: float, labelled: Sequence[tuple[Path | None, float]]) -> None:
        super().__init__(path, labelled)
        self.variation_rate = variation_rate

    def items_in(self, path: Path) -> list[tuple[str, Annotation | SoftLabels]]:
        documents = ((text_of(doc), labels_of(doc)) for doc in _docs_in(path))
        return [(text, gold) for text, gold in documents if isinstance(gold, SoftLabels) or gold.phrases]

    def varied(
        self, item: tuple[str, Annotation | SoftLabels], rng: random.Random
    ) -> tuple[str, Annotation | SoftLabels]:
        text, gold = item
        if isinstance(gold, SoftLabels):
            return item
        if rng.random() < self.variation_rate:
            text, gold = self.chains.lengthened((text, gold), rng)
        return vary((text, gold), self.variation_rate, rng)

    @cached_property
    def chains(self) -> Chains:
        return Chains((text, gold) for text, gold in self.annotated if isinstance(gold, Annotation))


class ScramblingReader(_Reader[WrittenSentence]):
    def items_in(self, path: Path) -> list[WrittenSentence]:
        return [sentence for document in read_documents(path) for sentence in written_sentences(*document)]

    def varied(self, item: WrittenSentence, rng: random.Random) -> tuple[str, Arrangement]:
        return training_pair(item, rng)


def untokenized(vocab: Vocab, text: str, gold: Annotation | Arrangement | SoftLabels) -> Doc:
    """The networks find their own words, so training need not wait for the host's tokenizer."""
    return gold.attach(Doc(vocab, words=[text], spaces=[False]))
