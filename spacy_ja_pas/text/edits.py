"""Replacements in a text."""

from collections.abc import Iterable, Sequence
from typing import Any, AnyStr, Literal, NamedTuple

EditKind = Literal["reorder", "comma"]


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str
    kind: EditKind
    score: float
    reason: str
    rule: str = ""


def replaced(source: AnyStr, edits: Iterable[Sequence[Any]], start: int = 0, end: int | None = None) -> AnyStr:
    """`source[start:end]` with these edits, which are in order and begin with a start, an end and a replacement."""
    parts: list[AnyStr] = []
    for edit in edits:
        parts += [source[start : edit[0]], edit[2]]
        start = edit[1]
    parts.append(source[start:end])
    return source[:0].join(parts)
