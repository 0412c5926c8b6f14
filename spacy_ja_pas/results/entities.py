"""`Doc._.entities`: the mentions that mean the same thing."""

from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from .records import COREFERENCES, CoreferenceRecord
from .storage import Locator, located


@dataclass(frozen=True, slots=True)
class Entity:
    name: str
    mentions: tuple[Span, ...]  # in text order; only one if the others are in another Doc

    def to_dict(self, offset: int = 0) -> dict[str, Any]:
        """`offset` is added to every character offset."""
        return {"name": self.name, "mentions": [located(mention, offset) for mention in self.mentions]}


def entities_of(doc: Doc) -> tuple[Entity, ...]:
    return tuple({id(entity): entity for entity in entities_by_end(Locator(doc)).values()}.values())


def entities_by_end(locator: Locator) -> dict[int, Entity]:
    """By the offset at which each of its mentions ends. A mention before the Doc's start has one below 1."""
    first_of: dict[int, int] = {}
    names: dict[int, str] = {}
    spans: dict[int, dict[int, Span]] = {}
    for origin, row in COREFERENCES.read(locator.doc):
        link = CoreferenceRecord(*row)
        start = origin + link.start
        first = None
        for at, text in ((start + link.antecedent_start, link.antecedent_text), (start, link.text)):
            span = locator.find(at, text)
            end = span.end_char if span else at + len(text)
            first = first_of.setdefault(end, end if first is None else first)
            if span:
                spans.setdefault(first, {})[end] = span
            names[first] = link.name
    entities = {first: Entity(names[first], tuple(own[end] for end in sorted(own))) for first, own in spans.items()}
    return {end: entities[first] for end, first in sorted(first_of.items()) if first in entities}


Doc.set_extension("entities", getter=entities_of, force=True)
