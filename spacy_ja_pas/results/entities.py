"""`Doc._.entities`: the mentions that mean the same thing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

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


class Link(NamedTuple):
    """A mention and its antecedent, each as its start and its text."""

    mention: tuple[int, str]
    antecedent: tuple[int, str]
    name: str


@dataclass(eq=False)
class _Chain:
    name: str = ""
    mentions: set[tuple[int, str]] = field(default_factory=set)


def links_in(doc: Doc, offset: int = 0) -> Iterator[Link]:
    for origin, row in COREFERENCES.read(doc):
        record = CoreferenceRecord(*row)
        start = offset + origin + record.start
        yield Link((start, record.text), (start + record.antecedent_start, record.antecedent_text), record.name)


def entity_dicts(links: Iterable[Link]) -> list[dict[str, Any]]:
    """As `Entity.to_dict()` gives them, for the links of all the passages of a text."""
    return [
        {
            "name": chain.name,
            "mentions": [{"text": text, "start": at, "end": at + len(text)} for at, text in sorted(chain.mentions)],
        }
        for chain in _chains(links)
    ]


def entities_of(doc: Doc) -> tuple[Entity, ...]:
    return tuple({id(entity): entity for entity in entities_by_end(Locator(doc)).values()}.values())


def entities_by_end(locator: Locator) -> dict[int, Entity]:
    """By the offset at which each of its mentions ends, also one that is before the Doc's start."""
    found: dict[int, Entity] = {}
    for chain in _chains(links_in(locator.doc)):
        spans = {span.end_char: span for mention in sorted(chain.mentions) if (span := locator.find(*mention))}
        if spans:
            ends = (*spans, *(at + len(text) for at, text in chain.mentions))
            found |= dict.fromkeys(ends, Entity(chain.name, tuple(spans.values())))
    return found


def _chains(links: Iterable[Link]) -> list[_Chain]:
    """In the order of their first mentions."""
    by_mention: dict[tuple[int, str], _Chain] = {}
    for mention, antecedent, name in links:
        chain = by_mention[mention] = by_mention.setdefault(antecedent, by_mention.get(mention) or _Chain())
        chain.mentions |= {mention, antecedent}
        chain.name = name
    return list(dict.fromkeys(by_mention[mention] for mention in sorted(by_mention)))


Doc.set_extension("entities", getter=entities_of, force=True)
