"""`Doc._.pas`: the public types, built from the records that the component stores."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from spacy.tokens import Doc, Span, Token

from .relations import Kind
from .storage import Locator, Store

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
    start_char: int | None  # where `text` starts; negative in an earlier Doc of a stream; None for an exophor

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
            "head": _located(self.head, offset),
            "phrase": _located(self.phrase, offset),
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

    def to_dict(self, offset: int = 0) -> dict[str, Any]:
        """`offset` is added to every character offset."""
        return {
            "predicate": _located(self.predicate, offset),
            "head": _located(self.head, offset),
            "lemma": self.lemma,
            "nominal": self.nominal,
            "voice": self.voice,
            "negated": self.negated,
            "arguments": [argument.to_dict(offset) for argument in self.arguments],
        }


class ArgumentRecord(NamedTuple):
    """The stored form. Offsets count from the predicate's start, so they can reach back into an earlier Doc."""

    case: str
    text: str
    kind: Kind
    score: float
    distance: int | None = None
    start: int | None = None
    phrase_start: int | None = None


class FrameRecord(NamedTuple):
    start: int  # in the text; once stored, from the token that holds it
    text: str
    head_length: int  # up to the end of the head word
    lemma: str
    nominal: bool
    voice: Voice
    negated: bool
    arguments: tuple[ArgumentRecord, ...]


def frames_of(doc: Doc) -> tuple[Frame, ...]:
    frames, locator = [], Locator(doc)
    for origin, (start, text, head_length, lemma, nominal, voice, negated, arguments) in STORE.read(doc):
        start += origin
        if predicate := locator.find(start, text):
            head = locator.cover(start, start + head_length)[-1]
            views = tuple(_argument(locator, start, ArgumentRecord(*record)) for record in arguments)
            frames.append(Frame(predicate, head, lemma, nominal, voice, negated, views))
    return tuple(frames)


def _argument(locator: Locator, origin: int, record: ArgumentRecord) -> Argument:
    case, text, kind, score, distance, start, phrase_start = record
    if start is None or phrase_start is None:
        return Argument(case, text, kind, score, None, None, None, text, None, None)
    span = locator.find(origin + start, text)
    if span is None:
        return Argument(case, text, kind, score, None, None, None, None, distance, origin + start)
    phrase = locator.cover(max(0, origin + phrase_start), span.end_char)
    text = locator.text[span.start_char : span.end_char]
    return Argument(case, text, kind, score, span, span[-1], phrase, None, distance, span.start_char)


def _located(tokens: Span | Token | None, offset: int) -> dict[str, Any] | None:
    if tokens is None:
        return None
    text = tokens.text
    start = offset + (tokens.idx if isinstance(tokens, Token) else tokens.start_char)
    return {"text": text, "start": start, "end": start + len(text)}


Doc.set_extension("pas", getter=frames_of, force=True)
