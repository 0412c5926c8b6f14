"""What `ja-pas refine` prints for --check and --diff."""

import json
import os
from collections.abc import Iterable, Iterator
from io import BytesIO

from ..documents.findings import Finding
from ..documents.problems import printable
from .messages import Style, paint
from .sarif import sarif_log

_CONTEXT_LINES = 3


def text_line(found: Finding, *, colour: bool) -> str:
    place, text, replacement, reason, rule = map(
        printable,
        (f"{found.file}:{found.line}:{found.column}", found.text, found.replacement, found.reason, found.rule),
    )
    kind = paint("hint", Style.CYAN, colour) if found.hint else paint(found.kind, Style.YELLOW, colour)
    change = f"{paint(text, Style.RED, colour)} → {paint(replacement, Style.GREEN, colour)}"
    return f"{paint(place, Style.BOLD, colour)}: {kind}: {change}  {reason} {paint(f'[{rule}]', Style.DIM, colour)}\n"


def github_line(found: Finding) -> str:
    def data(text: str) -> str:
        return printable(text).replace("%", "%25")

    file = data(found.file).replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={found.line},col={found.column},endColumn={found.end_column}"
    change = data(f"{found.text} → {found.replacement}")
    level = "notice" if found.hint else "warning"
    return f"::{level} {place},title=ja-pas {found.kind} ({found.rule})::{change}%0A{data(found.reason)}\n"


class Report:
    """Lines come as each file is done, and a JSON document at the end."""

    def __init__(self, form: str, *, colour: bool) -> None:
        self._form, self._colour = form, colour
        self._held: list[Finding] = []

    def add(self, found: Iterable[Finding]) -> Iterator[bytes]:
        for finding in found:
            if self._form == "text":
                yield text_line(finding, colour=self._colour).encode()
            elif self._form == "github":
                yield github_line(finding).encode()
            else:
                self._held.append(finding)

    def closing(self, *, is_complete: bool) -> bytes:
        if self._form not in ("json", "sarif"):
            return b""
        document = sarif_log(self._held, is_complete) if self._form == "sarif" else [f._asdict() for f in self._held]
        return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()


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
