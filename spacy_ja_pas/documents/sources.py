"""A file's text, and its bytes once edited."""

from collections.abc import Iterator, Sequence

from ..text.edits import Edit
from .encodings import BOM, decode, encode_edited
from .files import read_bytes
from .prose import shifted

_CHUNK = 1 << 16


class Source:
    def __init__(self, path: str, encoding: str | None, name: str, *, keep_bytes: bool = False) -> None:
        content = read_bytes(path)
        text, self._codec = decode(content, encoding, name)
        self.text = text.removeprefix(BOM)
        self._bom_length = len(text) - len(self.text)
        self.content = content if keep_bytes else b""

    def edited(self, edits: Sequence[Edit]) -> bytes:
        """`content`, which must have been kept, with these edits of `text`."""
        return encode_edited(self.content, self._codec, [shifted(edit, self._bom_length) for edit in edits])

    def in_utf8(self, edits: Sequence[Edit]) -> Iterator[bytes]:
        """The edited text, a little at a time."""
        done = 0
        for edit in edits:
            yield from self._unchanged(done, edit.start)
            yield edit.replacement.encode()
            done = edit.end
        yield from self._unchanged(done, len(self.text))

    def _unchanged(self, start: int, end: int) -> Iterator[bytes]:
        return (self.text[at : min(end, at + _CHUNK)].encode() for at in range(start, end, _CHUNK))
