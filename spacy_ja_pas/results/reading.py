"""Split each Doc's text into sentences once, for all the components that read it."""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..text.sentences import Sentence, split_sentences
from .storage import text_of


class Reading(NamedTuple):
    text: str
    sentences: list[Sentence]

    @classmethod
    def of(cls, text: str) -> "Reading":
        return cls(text, list(split_sentences(text)))


# A pipeline hands the same batch to each component in turn. Only that batch is kept, and no longer than its Docs.
_last_batch: WeakKeyDictionary[Doc, Reading] = WeakKeyDictionary()


def readings_of(docs: Sequence[Doc]) -> list[Reading]:
    """All in one go: Sudachi is much slower when a network has pushed its tables out of the CPU's cache."""
    global _last_batch
    readings = [_last_batch.get(doc) or Reading.of(text_of(doc)) for doc in docs]
    _last_batch = WeakKeyDictionary(zip(docs, readings, strict=True))
    return readings
