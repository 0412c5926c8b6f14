"""Make long chains of reference by continuing a document with others that have the same kind of topic."""

import random
from collections.abc import Iterable
from typing import NamedTuple

from ...pas.grammar.animacy import AUTHOR
from ..gold import Annotation, Document, Referent, Slot

_LONGEST = 360  # in characters


class _Topic(NamedTuple):
    """What a document's later sentences leave out as their subject."""

    kind: str  # how the first sentence ends (俳優。), or the author
    mentions: tuple[Referent, ...]


class Chains:
    def __init__(self, documents: Iterable[Document]) -> None:
        self._by_kind: dict[str, list[tuple[Document, _Topic]]] = {}
        for document in documents:
            if topic := _topic_of(*document):
                self._by_kind.setdefault(topic.kind, []).append((document, topic))

    def lengthened(self, document: Document, rng: random.Random) -> Document:
        if topic := _topic_of(*document):
            alike = [other for other in self._by_kind.get(topic.kind, ()) if other[0][0] != document[0]]
            for other, its_topic in rng.sample(alike, min(len(alike), rng.randint(1, 3))):
                if len(document[0]) + len(other[0]) <= _LONGEST:
                    document = _continued(document, topic, other, its_topic)
        return document


def _topic_of(text: str, annotation: Annotation) -> _Topic | None:
    phrases = annotation.phrases
    subjects = [slot for slot in annotation.slots if slot.case == "ガ" and phrases[slot.predicate].parent < 0]
    if len(subjects) < 2 or len(text) > _LONGEST or phrases[subjects[0].predicate].sentence:
        return None
    first, later = subjects[0], [slot for slot in subjects if phrases[slot.predicate].sentence]
    if sum(slot.gold == (AUTHOR,) for slot in subjects) >= 2 and first.accepted == (AUTHOR,):
        return _Topic(AUTHOR, (AUTHOR,))
    if any(isinstance(r, int) and r in first.gold for slot in later for r in slot.gold):
        root = phrases[first.predicate]
        mentions = [r for r in first.accepted if isinstance(r, int) and not phrases[r].sentence]
        return _Topic(text[root.start : root.end], tuple(mentions))
    return None


def _continued(document: Document, topic: _Topic, other: Document, its_topic: _Topic) -> Document:
    """The other's sentence that introduces its topic is left out, and this document's topic takes its place."""
    (text, annotation), (more, added) = document, other
    skipped = 0 if topic.kind == AUTHOR else sum(phrase.sentence == 0 for phrase in added.phrases)
    opening, last = added.phrases[skipped], annotation.phrases[-1]
    shift, offset = len(annotation.phrases) - skipped, len(text) - opening.start
    phrases = [
        phrase._replace(
            start=phrase.start + offset,
            end=phrase.end + offset,
            sentence=phrase.sentence - opening.sentence + last.sentence + 1,
            bunsetsu=phrase.bunsetsu + last.bunsetsu + 1,
            parent=phrase.parent + shift if phrase.parent >= 0 else -1,
        )
        for phrase in added.phrases[skipped:]
    ]

    def moved(referents: tuple[Referent, ...]) -> tuple[Referent, ...]:
        kept = tuple(r if isinstance(r, str) else r + shift for r in referents if isinstance(r, str) or r >= skipped)
        return kept + topic.mentions * bool(skipped and set(referents) & set(its_topic.mentions))

    slots = [
        Slot(slot.predicate + shift, slot.case, moved(slot.gold), moved(slot.accepted))
        for slot in added.slots
        if slot.predicate >= skipped
    ]
    joined = annotation._replace(phrases=annotation.phrases + phrases, slots=annotation.slots + slots, trees=[])
    return text + more[opening.start :], joined
