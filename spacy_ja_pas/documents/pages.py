"""A file's text, as sections of prose with the comments that speak to the checker."""

import re
from collections.abc import Iterator

from more_itertools import ilen

from ..text.edits import Edit
from .directives import Directives, dismissal
from .prose import LINE_END, Prose, without_code_spans
from .stand_ins import StandIn, View
from .walls import Walls, enclosing_walls, symbol_walls

_LINE_REST = re.compile(r"[ \t]*(?:\r\n?|\n)")


class Page:
    def __init__(self, source: str, name: str, without_code: str) -> None:
        self.source, self.name = source, name
        self.directives = Directives(source, without_code)
        uses = {comma: ilen(re.finditer(f"{comma}(?<=[ぁ-ん].)", without_code)) for comma in "、，"}
        self.usual_comma = max(uses, key=uses.__getitem__) if any(uses.values()) else None

    def sections(self) -> Iterator[Prose]:
        raise NotImplementedError

    def dismissing(self, edit: Edit) -> Edit:
        """The insertion of a comment that dismisses this edit, and leaves the page looking as it does."""
        line_end = LINE_END.search(self.source)
        at, after = self._place_for_comment(edit.start, line_end[0] if line_end else "\n")
        comment = dismissal(self.source, at, edit, self.name)
        return edit._replace(start=at, end=at, replacement=comment + after)

    def _place_for_comment(self, offset: int, line_end: str) -> tuple[int, str]:
        """For a comment on the text at this offset; and what must follow the comment."""
        return self.line_start(offset), line_end

    def line_start(self, offset: int) -> int:
        start = self.source.rfind("\n", 0, offset) + 1
        return max(start, self.source.rfind("\r", start, offset) + 1)


class PlainPage(Page):
    def __init__(self, source: str, name: str) -> None:
        without_code = without_code_spans(source)
        super().__init__(source, name, without_code)
        walls = Walls([*enclosing_walls(source, source), *symbol_walls(without_code), *self.directives.switched_off])
        self._prose = Prose(View(source, [self._hidden(*comment) for comment in self.directives.comments]), walls)

    def sections(self) -> Iterator[Prose]:
        yield self._prose

    def _hidden(self, start: int, end: int) -> StandIn:
        """With its line, if it has one to itself: the text then reads as it would without it."""
        rest = _LINE_REST.match(self.source, end)
        return StandIn(start, rest.end() if rest and self.source[start - 1 : start] in "\r\n" else end, "")
