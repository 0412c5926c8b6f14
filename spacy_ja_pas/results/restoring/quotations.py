"""Other people's words. Unlike a sentence's protected ranges, they may be of any length, or never closed."""

import re
from collections.abc import Iterator

from ...text.protected import Range

_MARK = re.compile(r"[「『｢“〝]|(?P<closer>[」』｣”〟])|(?P<gap>\n\s*\n)|(?P<line>^[ 　]*[>＞].*)", re.MULTILINE)


def quoted_places(text: str) -> bytearray:
    """For each offset, whether an insertion there would fall in a quotation."""
    places = bytearray(len(text) + 1)
    done = 0
    for start, end in sorted(_quotations(text)):
        start, done = max(start + 1, done), max(end, done)
        places[start:done] = b"\1" * (done - start)
    return places


def _quotations(text: str) -> Iterator[Range]:
    """One that is never closed runs to the end of its paragraph. A line after > is one too."""
    opened: list[Range] = []
    for mark in _MARK.finditer(text):
        if mark["line"]:
            yield mark.span()
        elif mark["gap"]:
            opened[-1:] = [(start, min(end, mark.start())) for start, end in opened[-1:]]
        elif not mark["closer"]:
            opened.append((mark.start(), len(text)))
        elif opened:
            yield opened.pop()[0], mark.end()
        elif mark[0] in "」』":
            yield -1, mark.end()  # opened in an earlier Doc
    # A gap has ended only the latest of those that were open.
    limit = len(text)
    for start, end in reversed(opened):
        yield start, (limit := min(limit, end))
