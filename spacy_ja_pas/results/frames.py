"""`Doc._.pas` and `Doc._.bridging`: the public types, built from the records that the component stores."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..text.sentences import sentence_starts
from .entities import Entity, entities_by_end
from .records import BRIDGES, FRAMES, ArgumentRecord, FrameRecord
from .relations import Kind, Modality, Tense, Voice
from .storage import Locator, located


@dataclass(frozen=True, slots=True)
class Argument:
    """`span`, `head` and `phrase` are None when the referent is not in this Doc."""

    case: str
    text: str
    kind: Kind
    score: float
    span: Span | None
    head: Token | None
    phrase: Span | None
    exophor: str | None
    distance: int | None  # how many sentences back the referent stands; None for an exophor
    start_char: int | None  # where `text` starts; negative in an earlier Doc of a stream; None for an exophor
    particle: str | None
    active_case: str | None
    entity: Entity | None
    name: str

    def to_dict(self, offset: int = 0) -> dict[str, Any]:
        """`offset` is added to every character offset."""
        start = None if self.start_char is None else offset + self.start_char
        return {
            "case": self.case,
            "text": self.text,
            "kind": self.kind,
            "score": self.score,
            "start": start,
            "end": None if start is None else start + len(self.text),
            "head": located(self.head, offset),
            "phrase": located(self.phrase, offset),
            "exophor": self.exophor,
            "distance": self.distance,
            "particle": self.particle,
            "active_case": self.active_case,
            "name": self.name,
        }


@dataclass(frozen=True, slots=True)
class Frame:
    """A predicate with its arguments, which are ordered by case and, within a case, best first."""

    predicate: Span
    head: Token
    lemma: str
    nominal: bool
    voice: Voice
    negated: bool
    arguments: tuple[Argument, ...]
    norm: str
    tense: Tense | None
    modality: tuple[Modality, ...]
    sentence: Span
    is_main: bool

    def get(self, case: str) -> Argument | None:
        return next((argument for argument in self.arguments if argument.case == case), None)

    def to_dict(self, offset: int = 0) -> dict[str, Any]:
        """`offset` is added to every character offset."""
        return {
            "predicate": located(self.predicate, offset),
            "head": located(self.head, offset),
            "lemma": self.lemma,
            "nominal": self.nominal,
            "voice": self.voice,
            "negated": self.negated,
            "arguments": [argument.to_dict(offset) for argument in self.arguments],
            "norm": self.norm,
            "tense": self.tense,
            "modality": list(self.modality),
            # Without its text, which every frame of a long sentence would repeat.
            "sentence": {"start": offset + self.sentence.start_char, "end": offset + self.sentence.end_char},
            "is_main": self.is_main,
        }


@dataclass(frozen=True, slots=True)
class Bridge:
    """A noun, and what it belongs to: 屋根 of 家."""

    span: Span
    argument: Argument

    def to_dict(self, offset: int = 0) -> dict[str, Any]:
        """`offset` is added to every character offset."""
        return {"span": located(self.span, offset), "argument": self.argument.to_dict(offset)}


def frames_of(doc: Doc) -> tuple[Frame, ...]:
    views = _Views(doc)
    return tuple(filter(None, (views.frame(origin, FrameRecord(*row)) for origin, row in FRAMES.read(doc))))


def bridges_of(doc: Doc) -> tuple[Bridge, ...]:
    views = _Views(doc)
    return tuple(
        Bridge(span, views.argument(origin + start, ArgumentRecord(*argument)))
        for origin, (start, text, argument) in BRIDGES.read(doc)
        if (span := views.find(origin + start, text))
    )


class _Views(Locator):
    @cached_property
    def entities(self) -> dict[int, Entity]:
        return entities_by_end(self)

    @cached_property
    def sentence_edges(self) -> list[int]:
        return [0, *(start for start, _ in sentence_starts(self.text)), len(self.text)]

    def frame(self, origin: int, record: FrameRecord) -> Frame | None:
        start = origin + record.start
        if not (predicate := self.find(start, record.text)):
            return None
        if record.sentence:
            sentence = self.cover(start + record.sentence[0], start + record.sentence[1])
        else:
            following = bisect_right(self.sentence_edges, start)
            sentence = self.cover(*self.sentence_edges[following - 1 : following + 1])
        return Frame(
            predicate=predicate,
            head=self.cover(start, start + record.head_length)[-1],
            lemma=record.lemma,
            nominal=record.nominal,
            voice=record.voice,
            negated=record.negated,
            arguments=tuple(self.argument(start, ArgumentRecord(*row)) for row in record.arguments),
            norm=record.norm or record.lemma,
            tense=record.tense,
            modality=tuple(record.modality),
            sentence=sentence,
            is_main=record.is_main,
        )

    def argument(self, origin: int, record: ArgumentRecord) -> Argument:
        text, span, head, phrase, entity = record.text, None, None, None, None
        start = None if record.start is None else origin + record.start
        if start is not None and (span := self.find(start, text)):
            start, end = span.start_char, span.end_char
            text = self.text[start:end]
            head_end = end if record.head_end is None else origin + record.head_end
            head = (span if head_end == end else self.cover(start, head_end))[-1]
            phrase_end = end if record.phrase_end is None else origin + record.phrase_end
            phrase = self.cover(origin + (record.phrase_start or 0), phrase_end)
        if start is not None:
            entity = self.entities.get(start + len(text))
        exophor, name = text if start is None else None, entity.name if entity else record.name or text
        where = span, head, phrase, exophor, record.distance, start
        return Argument(
            record.case, text, record.kind, record.score, *where, record.particle, record.active_case, entity, name
        )


Doc.set_extension("pas", getter=frames_of, force=True)
Doc.set_extension("bridging", getter=bridges_of, force=True)
