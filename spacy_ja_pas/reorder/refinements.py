"""`Doc._.refinements` and `Doc._.refined_text`, built from the records that the component stores."""

from dataclasses import dataclass
from typing import Any, Literal

from spacy.tokens import Doc, Span

from ..storage import Store, span_at

RefinementKind = Literal["reorder", "comma"]

# A record is the span's length in characters, then the other fields of a Refinement.
STORE = Store("ja_reorder_comma")


@dataclass(frozen=True, slots=True)
class Refinement:
    span: Span
    replacement: str
    kind: RefinementKind
    score: float
    reason: str

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": self.span.start_char,
            "end": self.span.end_char,
            "text": self.span.text,
            "replacement": self.replacement,
            "kind": self.kind,
            "score": self.score,
            "reason": self.reason,
        }


def refinements_of(doc: Doc) -> tuple[Refinement, ...]:
    """In text order; they never overlap."""
    found = []
    for start, (length, replacement, kind, score, reason) in STORE.read(doc):
        if span := span_at(doc, start, start + length):
            # Merging tokens afterwards can widen the span.
            text = span.text
            replacement = text[: start - span.start_char] + replacement + text[start + length - span.start_char :]
            if not found or found[-1].span.end <= span.start:
                found.append(Refinement(span, replacement, kind, score, reason))
    return tuple(found)


def refined_text_of(doc: Doc) -> str:
    text, parts, done = doc.text, [], 0
    for refinement in refinements_of(doc):
        parts += [text[done : refinement.span.start_char], refinement.replacement]
        done = refinement.span.end_char
    return "".join([*parts, text[done:]])
