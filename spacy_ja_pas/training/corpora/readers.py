"""Training readers: each call is one epoch, newly shuffled and varied."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, cycle, islice
from pathlib import Path
from typing import Generic, TypeVar

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.training.corpus import walk_corpus
from spacy.vocab import Vocab
from torch.utils.data import get_worker_info

from ...results.storage import text_of
from ..gold import Annotation, Arrangement, SoftLabels, labels_of
from .chains import Chains
from .knp import CorpusError
from .omissions import vary
from .scramble import WrittenSentence, training_pair, written_sentences

Item = TypeVar("Item")


def read_documents(path: Path) -> list[tuple[str, Annotation]]:
    """From a DocBin file, or all those under a folder."""
    return [(text_of(doc), Annotation.of(doc)) for doc in _docs_in(files_in(path))]


def files_in(path: Path) -> list[Path]:
    if not (files := sorted(walk_corpus(path, ".spacy"))):
        raise CorpusError(f"no documents in {path}; run `spacy project run convert` first")
    return files


def _docs_in(files: list[Path]) -> Iterator[Doc]:
    vocab = Vocab()
    return (doc for file in files for doc in DocBin().from_disk(file).get_docs(vocab))


def _own_share() -> slice:
    """Processes that prepare batches divide the data between them."""
    worker = get_worker_info()
    return slice(worker.id, None, worker.num_workers) if worker else slice(0, None, 1)


class _Reader(Generic[Item]):
    """An epoch is all that `path` holds and, from each model-labelled folder, its ratio times as many items."""

    def __init__(self, path: Path, labelled: Sequence[tuple[Path | None, float]]) -> None:
        self.path = path
        self.labelled = labelled
        self.epochs = count()

    def items_in(self, docs: Iterator[Doc], path: Path) -> list[Item]:
        raise NotImplementedError

    def varied(self, item: Item, rng: random.Random) -> tuple[str, Annotation | Arrangement | SoftLabels]:
        raise NotImplementedError

    @cached_property
    def annotated(self) -> list[Item]:
        return self.items_in(_docs_in(files_in(self.path)), self.path)

    @cached_property
    def endless(self) -> list[tuple[Iterator[Item], float]]:
        pools = (
            (self.items_in(_docs_in(files_in(path)[_own_share()]), path), ratio)
            for path, ratio in self.labelled
            if path
        )
        return [(cycle(random.Random(0).sample(items, len(items))), ratio) for items, ratio in pools]

    def __call__(self, nlp: Language) -> Iterator[Example]:
        share = _own_share()
        rng = random.Random(next(self.epochs) * share.step + share.start)
        items = self.annotated[share]
        for pool, ratio in self.endless:
            items += islice(pool, round(ratio * len(self.annotated) / share.step))
        for item in rng.sample(items, len(items)):
            doc = untokenized(nlp.vocab, *self.varied(item, rng))
            yield Example(doc, doc)


class DocumentReader(_Reader[tuple[str, Annotation | SoftLabels]]):
    def __init__(self, path: Path, variation_rate: float, labelled: Sequence[tuple[Path | None, float]]) -> None:
        super().__init__(path, labelled)
        self.variation_rate = variation_rate

    def items_in(self, docs: Iterator[Doc], path: Path) -> list[tuple[str, Annotation | SoftLabels]]:
        documents = ((text_of(doc), labels_of(doc)) for doc in docs)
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
    """Each epoch also has the sentences of `negatives`, as they were written, at `negatives_ratio`."""

    def __init__(
        self,
        path: Path,
        labelled: Sequence[tuple[Path | None, float]],
        negatives: Path | None = None,
        negatives_ratio: float = 0,
    ) -> None:
        super().__init__(path, [*labelled, (negatives, negatives_ratio)])
        self.negatives = negatives

    def items_in(self, docs: Iterator[Doc], path: Path) -> list[WrittenSentence]:
        sentences = [sentence for doc in docs for sentence in written_sentences(text_of(doc), Annotation.of(doc))]
        return [replace(sentence, stays=True) for sentence in sentences] if path == self.negatives else sentences

    def varied(self, item: WrittenSentence, rng: random.Random) -> tuple[str, Arrangement]:
        return training_pair(item, rng)


def untokenized(vocab: Vocab, text: str, gold: Annotation | Arrangement | SoftLabels) -> Doc:
    """The networks find their own words, so training need not wait for the host's tokenizer."""
    return gold.attach(Doc(vocab, words=[text], spaces=[False]))
