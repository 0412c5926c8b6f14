"""The part of a file that `ja-pas refine` may change."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from ..text.edits import Edit

SWITCH = re.compile(r"<!--\s*ja-pas[\s:]+(off|on)\s*-->")


class Prose:
    """Plain text: all of it, but for passages that comments switch off."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.shown = source  # what the rewriter reads
        self.switches = list(SWITCH.finditer(source))

    def carry_back(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Edits of `shown` as edits of `source`."""
        for edit in edits:
            latest = bisect_left(self.switches, edit.end, key=re.Match.start) - 1
            if latest < 0 or (self.switches[latest][1] == "on" and self.switches[latest].end() <= edit.start):
                yield edit


def line_starts(text: str) -> list[int]:
    """With the text's length at the end."""
    return [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", text)), len(text)]
