"""`Doc._.pas`: the public types, built from the records that the component stores."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from spacy.tokens import Doc, Span, Token

from ..gold import EXOPHORS
from ..storage import Store, span_at

Kind = Literal["overt", "dep", "intra_zero", "inter_zero", "exophora"]
Voice = Literal["active", "passive", "causative", "causative_passive"]

STORE = Store("ja_pas_context")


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

    def to_dict(self) -> dict[str, Any]:
        return {
            "case": self.case,
            "text": self.text,
            "kind": self.kind,
            "score": self.score,
            "span": _located(self.span),
            "head": _located(self.head),
            "phrase": _located(self.phrase),
            "exophor": self.exophor,
            "distance": self.distance,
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

    def get(self, case: str) -> Argument | None:
        return next((argument for argument in self.arguments if argument.case == case), None)

    def to_dict(self) -> dict[str, Any]:
        return {
            "predicate": _located(self.predicate),
            "head": _located(self.head),
            "lemma": self.lemma,
            "nominal": self.nominal,
            "voice": self.voice,
            "negated": self.negated,
            "arguments": [argument.to_dict() for argument in self.arguments],
        }


class ArgumentRecord(NamedTuple):
    """The stored form. Offsets count from the token that holds the frame."""

    case: str
    text: str
    kind: Kind
    score: float
    distance: int | None
    offsets: tuple[int, int, int] | None  # the phrase's start, the span's start, and their end


class FrameRecord(NamedTuple):
    offsets: tuple[int, int, int]  # the predicate's start, its head's end, and its end
    lemma: str
    nominal: bool
    voice: Voice
    negated: bool
    arguments: tuple[ArgumentRecord, ...]

    def shifted(self, shift: int) -> "FrameRecord":
        def move(offsets: tuple[int, int, int]) -> tuple[int, int, int]:
            return offsets[0] + shift, offsets[1] + shift, offsets[2] + shift

        arguments = tuple(ArgumentRecord(*a[:-1], a.offsets and move(a.offsets)) for a in self.arguments)
        return FrameRecord(move(self.offsets), *self[1:-1], arguments)


def frames_of(doc: Doc) -> tuple[Frame, ...]:
    frames = []
    for origin, ((start, head_end, end), lemma, nominal, voice, negated, arguments) in STORE.read(doc):
        predicate, head = span_at(doc, origin + start, origin + end), span_at(doc, origin, origin + head_end)
        if predicate and head:
            views = tuple(_argument(doc, origin, *record) for record in arguments)
            frames.append(Frame(predicate, head[-1], lemma, nominal, voice, negated, views))
    return tuple(frames)


def _argument(
    doc: Doc,
    origin: int,
    case: str,
    text: str,
    kind: Kind,
    score: float,
    distance: int | None,
    offsets: tuple[int, int, int] | None,
) -> Argument:
    span = span_at(doc, origin + offsets[1], origin + offsets[2]) if offsets else None
    if not (offsets and span):
        exophor = text if kind == "exophora" and text in EXOPHORS else None
        return Argument(case, text, kind, score, None, None, None, exophor, distance)
    phrase = span_at(doc, max(0, origin + offsets[0]), origin + offsets[2])
    return Argument(case, span.text, kind, score, span, span[-1], phrase, None, distance)


def _located(tokens: Span | Token | None) -> dict[str, Any] | None:
    if tokens is None:
        return None
    text = tokens.text
    start = tokens.idx if isinstance(tokens, Token) else tokens.start_char
    return {"text": text, "start": start, "end": start + len(text)}
