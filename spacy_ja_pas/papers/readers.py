"""Readers for the papers' own settings, in which predicates or bunsetsu are given."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from spacy.language import Language
from spacy.training import Corpus, Example

from ..reorder.transitions import oracle
from ..training.corpora.readers import read_documents, untokenized
from ..training.corpora.scramble import written_sentences
from ..training.gold import Annotation, Arrangement
from ..training.pas.targets import predicate_starts
from ..training.reorder.loss import STEP
from .given import GIVEN


def with_predicates_given(nlp: Language, path: Path, limit: int) -> Iterator[Example]:
    """`limit`, unless it is 0, takes a fixed sample of the documents."""
    examples = [example for example in Corpus(path)(nlp) if Annotation.of(example.reference).phrases]
    for example in random.Random(0).sample(examples, min(limit, len(examples))) if limit else examples:
        example.predicted.user_data[GIVEN] = predicate_starts(example.text, Annotation.of(example.reference))
        yield example


def with_bunsetsu_given(nlp: Language, path: Path, limit: int) -> Iterator[Example]:
    """The sentences that are shuffled and have no commas; the first `limit` of them, unless it is 0."""
    pairs = ((example, Arrangement.of(example.reference)) for example in Corpus(path)(nlp))
    shuffled = ((eg, gold) for eg, gold in pairs if gold.is_shuffled and not gold.has_commas)
    for example, gold in islice(shuffled, limit or None):
        example.predicted.user_data[GIVEN] = gold.ends
        yield example


class StateReader:
    """An example for each state on the way from each of `shuffles` shuffles of a sentence back to its author's."""

    def __init__(self, path: Path, shuffles: int) -> None:
        self.path = path
        self.shuffles = shuffles

    def __call__(self, nlp: Language) -> Iterator[Example]:
        rng = random.Random(0)
        states: list[tuple[str, Arrangement, int]] = []
        for sentence in (s for document in read_documents(self.path) for s in written_sentences(*document)):
            written = tuple(range(len(sentence.texts)))
            for order in sorted({tuple(sentence.shuffled(rng)) for _ in range(self.shuffles)} - {written}):
                text, gold = sentence.arranged(order, [False] * len(order))
                states += ((text, gold, step) for step, _ in enumerate(oracle(gold.heads, gold.order, gold.commas)))
        rng.shuffle(states)
        for text, gold, step in states:
            doc = untokenized(nlp.vocab, text, gold)
            doc.user_data[STEP] = step
            yield Example(doc, doc)
