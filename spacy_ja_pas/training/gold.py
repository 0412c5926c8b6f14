"""What there is to learn from a text, as reference Docs carry it in `user_data`."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy
from spacy.tokens import Doc, Token
from spacy.training import Example

from ..results.relations import SIMPLE_CASES

VECTOR_SCALE = 24
_FORMATS = {"ja_pas_annotation": 3, "ja_pas_arrangement": 1, "ja_pas_lesson": 2}

Referent = int | str  # an index into the phrases, or an exophor


class Phrase(NamedTuple):
    """A base phrase. One that holds a parenthetical comes before the phrases inside it."""

    start: int
    end: int
    sentence: int
    bunsetsu: int
    parent: int  # -1 for a root
    is_conjunct: bool
    is_verbal: bool
    particles: tuple[str, ...]


class Slot(NamedTuple):
    predicate: int
    case: str
    gold: tuple[Referent, ...]
    accepted: tuple[Referent, ...]  # the gold ones and whatever corefers with them


class Bunsetsu(NamedTuple):
    start: int
    end: int
    head: int  # within its sentence; -1 for a root
    role: str  # "adverbial" or "adnominal"; empty if moving it would change the meaning
    is_verbal: bool


class Annotation(NamedTuple):
    """A document of an annotated corpus, by character offset."""

    phrases: list[Phrase]
    slots: list[Slot]
    trees: list[list[Bunsetsu]]
    cases: str = "surface"  # or "active": those of the active voice
    relations: int = len(SIMPLE_CASES)  # how many of RELATIONS it marks; formats 1 and 2 mark the simple cases

    def attach(self, doc: Doc) -> Doc:
        return _store(doc, "ja_pas_annotation", self)

    def phrase_finder(self) -> Callable[[Token], int]:
        """A token stands for the phrase that holds its last character."""
        starts = [phrase.start for phrase in self.phrases]

        def phrase_of(token: Token) -> int:
            last = token.idx + len(token) - 1
            at = bisect_right(starts, last) - 1
            while at > 0 and self.phrases[at].end <= last:  # step back out of a parenthetical
                at -= 1
            return at

        return phrase_of

    @classmethod
    def of(cls, doc: Doc) -> "Annotation":
        phrases, slots, trees, *cases = _stored(doc, "ja_pas_annotation")
        return cls(
            [Phrase(*row) for row in phrases],
            [Slot(*row) for row in slots],
            [[Bunsetsu(*row) for row in tree] for tree in trees],
            *cases,  # format 1 has none
        )


Document = tuple[str, Annotation]


class SoftLabels(NamedTuple):
    """A teacher's probabilities for a text, by word number. Files and settings call them lessons."""

    tags: numpy.ndarray  # [words, tags]: chances
    arcs: numpy.ndarray  # rows of word, head, chance
    answers: numpy.ndarray  # rows of predicate, argument, case, kind of answer, chance
    vectors: numpy.ndarray  # [words, width]: part of its encoder's output, times VECTOR_SCALE, in bytes
    relations: int = len(SIMPLE_CASES)  # as in Annotation

    def attach(self, doc: Doc) -> Doc:
        return _store(doc, "ja_pas_lesson", self)


def labels_of(doc: Doc) -> SoftLabels | Annotation:
    return SoftLabels(*_stored(doc, "ja_pas_lesson")) if "ja_pas_lesson" in doc.user_data else Annotation.of(doc)


class Arrangement(NamedTuple):
    """How the bunsetsu of one sentence, as they stand in the Doc, depend on each other and should be written."""

    ends: Sequence[int]
    heads: Sequence[int]  # -1 for the last
    order: Sequence[int]
    commas: Sequence[bool]
    roles: Sequence[str]
    verbal: Sequence[bool]
    has_commas: bool  # whether the Doc was left any

    @property
    def is_shuffled(self) -> bool:
        return list(self.order) != sorted(self.order)

    def attach(self, doc: Doc) -> Doc:
        return _store(doc, "ja_pas_arrangement", self)

    @classmethod
    def of(cls, doc: Doc) -> "Arrangement":
        return cls(*_stored(doc, "ja_pas_arrangement"))


def marked(examples: Iterable[Example], gold: type[Annotation | Arrangement]) -> list[Example]:
    """Those with this kind of gold: `spacy evaluate` gives every Doc to every pipe's scorer."""
    key = "ja_pas_annotation" if gold is Annotation else "ja_pas_arrangement"
    return [example for example in examples if key in example.reference.user_data]


def _store(doc: Doc, key: str, fields: tuple[Any, ...]) -> Doc:
    doc.user_data[key] = (_FORMATS[key], *fields)
    return doc


def _stored(doc: Doc, key: str) -> list[Any]:
    if key not in doc.user_data:
        raise ValueError(f"This reference Doc has no {key}. Make training data with `spacy project run convert`.")
    version, *fields = doc.user_data[key]
    if version > _FORMATS[key]:
        raise ValueError(f"This reference Doc has {key} format {version}; upgrade spacy_ja_pas to read it.")
    return fields
