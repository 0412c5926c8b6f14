"""What `ja-pas refine` prints for --check and --diff."""

import json
import os
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from typing import NamedTuple

from ..documents.problems import printable
from ..documents.prose import line_starts
from ..text.edits import Edit

_CONTEXT_LINES = 3


class Finding(NamedTuple):
    """Lines and columns count from 1, columns in characters. An edit never holds a line end."""

    file: str
    line: int
    column: int
    end_column: int  # just past the text
    text: str
    replacement: str
    kind: str
    score: float
    reason: str
    rule: str


def findings(name: str, source: str, edits: Iterable[Edit]) -> Iterator[Finding]:
    lines = line_starts(source)
    for edit in edits:
        line = bisect_right(lines, edit.start)
        column, text = edit.start - lines[line - 1] + 1, source[edit.start : edit.end]
        yield Finding(
            name,
            line,
            column,
            column + len(text),
            text,
            edit.replacement,
            edit.kind,
            edit.score,
            edit.reason,
            edit.rule,
        )


def _text(found: Finding) -> str:
    place = f"{found.file}:{found.line}:{found.column}"
    return printable(f"{place}: {found.kind}: {found.text} → {found.replacement}  {found.reason} [{found.rule}]") + "\n"


def _github(found: Finding) -> str:
    def data(text: str) -> str:
        return printable(text).replace("%", "%25")

    file = data(found.file).replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={found.line},col={found.column},endColumn={found.end_column}"
    change = data(f"{found.text} → {found.replacement}")
    return f"::warning {place},title=ja-pas {found.kind} ({found.rule})::{change}%0A{data(found.reason)}\n"


LINE_REPORTS: dict[str, Callable[[Finding], str]] = {"text": _text, "github": _github}
REPORTS = (*LINE_REPORTS, "json")


def json_report(found: Iterable[Finding]) -> str:
    return json.dumps([suggestion._asdict() for suggestion in found], ensure_ascii=False, indent=2) + "\n"


def unified_diff(name: str, before: bytes, after: bytes) -> Iterator[bytes]:
    """Edits add and remove no line, so lines pair off, in linear time where difflib can take quadratic."""
    old, new = list(BytesIO(before)), list(BytesIO(after))
    hunks: list[list[int]] = []
    for number, (ours, theirs) in enumerate(zip(old, new, strict=True)):
        if ours != theirs:
            start = max(0, number - _CONTEXT_LINES)
            if hunks and start <= hunks[-1][1]:
                start = hunks.pop()[0]
            hunks.append([start, min(len(old), number + 1 + _CONTEXT_LINES)])
    path = os.fsencode(name) + b"\t" * (" " in name)
    yield b"--- a/%b\n+++ b/%b\n" % (path, path)
    for start, end in hunks:
        yield b"@@ -%d,%d +%d,%d @@\n" % (2 * (start + 1, end - start))
        for ours, theirs in zip(old[start:end], new[start:end], strict=True):
            for line in (b" " + ours,) if ours == theirs else (b"-" + ours, b"+" + theirs):
                yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
