"""A text's offsets as the editor's lines and columns, and back."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property

from lsprotocol import types

from ..documents.encodings import BOM
from ..documents.prose import line_starts

# By the name that editor and server agree on: Python's codec, and the bytes in a column.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Text:
    """pygls's own documents also end a line at a form feed or U+2028, which the protocol does not."""

    def __init__(self, whole: str, encoding: str) -> None:
        self._whole, self._encoding = whole, encoding
        self.source = whole.removeprefix(BOM)  # what offsets count in
        self._bom_length = len(whole) - len(self.source)

    @cached_property
    def _lines(self) -> Sequence[int]:
        return line_starts(self._whole)

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self._position(start + self._bom_length), self._position(end + self._bom_length))

    def _position(self, offset: int) -> types.Position:
        line = bisect_right(self._lines, offset, hi=len(self._lines) - 1) - 1
        before = self._whole[self._lines[line] : offset]
        codec, width = _CODECS[self._encoding]
        return types.Position(line, len(before.encode(codec, "replace")) // width)

    def offset(self, position: types.Position) -> int:
        return max(0, self._index(position) - self._bom_length)

    def _index(self, position: types.Position) -> int:
        """A column past its line's end means that end."""
        if position.line >= len(self._lines) - 1:
            return len(self._whole)
        start = self._lines[position.line]
        line = self._whole[start : self._lines[position.line + 1]].rstrip("\r\n")
        codec, width = _CODECS[self._encoding]
        return start + len(line.encode(codec, "replace")[: position.character * width].decode(codec, "ignore"))

    def changed(self, change: types.TextDocumentContentChangeEvent) -> "Text":
        if not isinstance(change, types.TextDocumentContentChangePartial):
            return Text(change.text, self._encoding)
        start, end = self._index(change.range.start), self._index(change.range.end)
        return Text(self._whole[:start] + change.text + self._whole[end:], self._encoding)
