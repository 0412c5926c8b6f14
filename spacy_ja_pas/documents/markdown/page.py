"""A Markdown file, read a section at a time."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from ..pages import Page
from ..walls import Walls, enclosing_walls
from .blocks import Blocks, foreign_blocks
from .prose import MarkdownProse

_ALERT_TITLE = re.compile(r"\[!\w+\][^\r\n]*[\r\n]+[ \t>]*")
_CHECK_BOX = re.compile(r"\[[ xX]\] +")
_FOOTNOTE_LABEL = re.compile(r"\[\^[^\]]+\]: *")


class MarkdownPage(Page):
    def __init__(self, source: str, name: str) -> None:
        """A first pass finds what bears on other sections: definitions, and whatever may enclose paragraphs."""
        self._starts: list[int] = []
        labels: set[str] = set()
        parts = []
        while not self._starts or self._last.end < len(source):
            self._last: Blocks = Blocks(source, self._last.end if self._starts else 0, name)
            self._starts.append(self._last.start)
            labels |= self._last.definitions
            parts.append(self._last.without_code())
        self._definitions = frozenset(labels)
        without_code = "".join(parts)
        parts.clear()
        super().__init__(source, name, without_code)
        enclosing = *enclosing_walls(source, without_code), *foreign_blocks(source, without_code)
        self._walls = Walls([*enclosing, *self.directives.switched_off])

    def sections(self) -> Iterator[MarkdownProse]:
        for start in self._starts:
            yield MarkdownProse(self.source, self._blocks(start).paragraphs(), self._definitions, self._walls)

    def _blocks(self, start: int) -> Blocks:
        if self._last.start != start:
            self._last = Blocks(self.source, start, self.name)
        return self._last

    def _place_for_comment(self, offset: int, line_end: str) -> tuple[int, str]:
        """Above its paragraph: the rest of a line that starts with a comment is not Markdown."""
        blocks = self._blocks(self._starts[bisect_right(self._starts, offset) - 1])
        at = next(paragraph.start for paragraph in blocks.paragraphs() if offset <= paragraph.end)
        if box := _CHECK_BOX.match(self.source, at):
            return box.end(), ""
        if title := _ALERT_TITLE.match(self.source, at):
            at = title.end()
        margin = _FOOTNOTE_LABEL.sub("    ", self.source[self.line_start(at) : at])
        return at, line_end + re.sub(r"[^>\s]", " ", margin)
