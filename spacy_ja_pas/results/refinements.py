"""`Doc._.refinements` and `Doc._.refined_text`, built from the records that the component stores."""

from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from ..text.edits import EditKind, replaced
from .storage import Locator, Store, text_of

# A record is the span's text, then the other fields of a Refinement.
STORE = Store("ja_reorder_comma")


@dataclass(frozen=True, slots=True)
class Refinement:
    span: Span
    replacement: str
    kind: EditKind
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
    found: list[Refinement] = []
    locator = Locator(doc)
    for start, (text, replacement, kind, score, reason) in STORE.read(doc):
        span = locator.find(start, text)
        if span and (not found or found[-1].span.end <= span.start):
            # Merging tokens afterwards can widen the span.
            before, after = locator.text[span.start_char : start], locator.text[start + len(text) : span.end_char]
            found.append(Refinement(span, before + replacement + after, kind, score, reason))
    return tuple(found)


def refined_text_of(doc: Doc) -> str:
    return replaced(text_of(doc), ((r.span.start_char, r.span.end_char, r.replacement) for r in refinements_of(doc)))


Doc.set_extension("refinements", getter=refinements_of, force=True)
Doc.set_extension("refined_text", getter=refined_text_of, force=True)
