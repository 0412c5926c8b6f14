"""`Doc._.refinements`, `Doc._.hints` and `Doc._.refined_text`, built from the records that the component stores."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..text.edits import EditKind, replaced
from .storage import Locator, Store, text_of

STORE = Store("ja_reorder_comma")


class Record(NamedTuple):
    """Stored as a plain tuple. Those of 0.2.0 end with the reason."""

    text: str
    replacement: str
    kind: EditKind
    score: float
    reason: str
    rule: str = ""
    is_hint: bool = False


@dataclass(frozen=True, slots=True)
class Refinement:
    span: Span
    replacement: str
    kind: EditKind
    score: float
    reason: str
    rule: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {
            "start": self.span.start_char,
            "end": self.span.end_char,
            "text": self.span.text,
            "replacement": self.replacement,
            "kind": self.kind,
            "score": self.score,
            "reason": self.reason,
            "rule": self.rule,
        }


def refinements_of(doc: Doc) -> tuple[Refinement, ...]:
    """In text order; they never overlap."""
    found: list[Refinement] = []
    for refinement in _stored(doc, hints=False):
        if not found or found[-1].span.end <= refinement.span.start:
            found.append(refinement)
    return tuple(found)


def hints_of(doc: Doc) -> tuple[Refinement, ...]:
    """In text order. Each is a change to `doc.text` on its own, so it may overlap another, or a refinement."""
    return tuple(_stored(doc, hints=True))


def _stored(doc: Doc, *, hints: bool) -> Iterator[Refinement]:
    locator = Locator(doc)
    for start, fields in STORE.read(doc):
        text, replacement, kind, score, reason, rule, is_hint = Record(*fields)
        if is_hint == hints and (span := locator.find(start, text)):
            # Merging tokens afterwards can widen the span.
            before, after = locator.text[span.start_char : start], locator.text[start + len(text) : span.end_char]
            yield Refinement(span, before + replacement + after, kind, score, reason, rule)


def refined_text_of(doc: Doc) -> str:
    return replaced(text_of(doc), ((r.span.start_char, r.span.end_char, r.replacement) for r in refinements_of(doc)))


Doc.set_extension("refinements", getter=refinements_of, force=True)
Doc.set_extension("hints", getter=hints_of, force=True)
Doc.set_extension("refined_text", getter=refined_text_of, force=True)
