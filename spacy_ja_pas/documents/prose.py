"""A part of a file that may be refined: what the model reads of it, and which of the model's edits are safe."""

import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from more_itertools import ilen, longest_common_prefix

from ..text.edits import Edit
from ..text.protected import Range
from .stand_ins import View
from .walls import Walls

LINE_END = re.compile(r"\r\n?|\n")
_WITHOUT_COMMAS = str.maketrans("", "", "、，")
_CODE_SPAN = re.compile(r"(?<![`\\])(`++)[^\n]{1,2000}?(?<!`)\1(?!`)")


class Prose:
    def __init__(self, view: View, walls: Walls) -> None:
        self.source = view.source
        self.shown = view.text
        self._view = view
        self._walls = walls

    def source_range(self, start: int, end: int) -> Range:
        """Of a stretch of `shown`."""
        start = self._view.source_start(start)
        return start, max(start, self._view.source_end(end))

    def carry_back(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Edits of `shown`, in order, as edits of `source`; but none that would disturb what is not prose."""
        done = 0
        for edit in edits:
            original = self.shown[edit.start : edit.end]
            moves = original.translate(_WITHOUT_COMMAS) != edit.replacement.translate(_WITHOUT_COMMAS)
            if carried := self._carried(edit) if moves else self._carried_commas(edit, original, done):
                done = carried.end
                yield carried

    def _carried(self, edit: Edit) -> Edit | None:
        replacement = self._view.restored(edit.start, edit.end, edit.replacement)
        start, end = self.source_range(edit.start, edit.end)
        if replacement is None or self._walls.block(start, end) or LINE_END.search(self.source, start, end):
            return None
        return edit._replace(start=start, end=end, replacement=replacement)

    def _carried_commas(self, edit: Edit, original: str, earliest: int) -> Edit | None:
        """The words before a comma stay as they are, so they may be anything."""
        head = _shared_length(original, edit.replacement)
        tail = _shared_length(original[head:][::-1], edit.replacement[head:][::-1])
        commas = edit.replacement[head : len(edit.replacement) - tail]
        change = self._carried(edit._replace(start=edit.start + head, end=edit.end - tail, replacement=commas))
        if change is None:
            return None
        words = LINE_END.split(self.source[max(earliest, self._view.source_start(edit.start)) : change.start])[-1]
        return change._replace(start=change.start - len(words), replacement=words + change.replacement)


def _shared_length(one: str, other: str) -> int:
    return ilen(longest_common_prefix([one, other]))


def shifted(edit: Edit, by: int) -> Edit:
    return edit._replace(start=edit.start + by, end=edit.end + by)


def blank(text: str) -> str:
    """Spaces in place of all but the line ends."""
    return re.sub(r"[^\r\n]+", lambda line: " " * len(line[0]), text)


def without_code_spans(text: str) -> str:
    return _CODE_SPAN.sub(lambda code: blank(code[0]), text)


def line_starts(text: str) -> Sequence[int]:
    """With the text's length at the end."""
    return array("q", chain([0], (line_end.end() for line_end in LINE_END.finditer(text)), [len(text)]))
