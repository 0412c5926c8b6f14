"""Find input files and turn their bytes into text."""

import codecs
import io
import os
import re
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from ..text.encodings import NAMES, detect_encoding
from .problems import InputError, Problems

STDIN = "-"
BOM = "\ufeff"
_SAMPLE_BYTES = 1 << 18
_CONTROL = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_UNDECODED = re.compile("[\ud800-\udfff]")


def find_files(names: Sequence[str], suffixes: Collection[str], problems: Problems) -> Iterator[str]:
    """Files as named. In a folder, those with these suffixes, outside hidden folders and node_modules."""
    for name in names or [STDIN]:
        if not os.path.isdir(name):
            yield name
            continue
        found: list[str] = []
        for folder, folders, files in os.walk(name, onerror=lambda e: problems.report(f"{e.filename}: {e.strerror}")):
            folders[:] = [child for child in folders if not child.startswith(".") and child != "node_modules"]
            paths = (Path(folder, file) for file in files if not file.startswith("."))
            # A link may lead out of the folder, or to a file that is listed already.
            found += (str(path) for path in paths if path.suffix.lower() in suffixes and not path.is_symlink())
        if not found:
            problems.report(f"{name}: no {', '.join(suffixes)} file in this folder")
        yield from sorted(found)


def display_name(name: str) -> str:
    return "<stdin>" if name == STDIN else os.fsencode(name).decode(errors="replace")


@contextmanager
def open_text(name: str, encoding: str | None) -> Iterator[io.TextIOWrapper]:
    """Keeps any BOM and the line ends. Bytes that do not decode become surrogates, for `require_text` to find."""
    with _open(name) as file:
        sample = file.read(_SAMPLE_BYTES) + file.readline()
        is_cut = len(sample) > _SAMPLE_BYTES and len(sample) % 2  # in UTF-16, in the middle of a line end
        codec = _codec(sample.removesuffix(b"\n") if is_cut else sample, encoding, name)
        yield io.TextIOWrapper(io.BufferedReader(_Resumed(sample, file)), codec, "surrogateescape", newline="")


def read_whole(name: str, encoding: str | None) -> tuple[bytes, str, str]:
    """The bytes, the text with any BOM, and the codec between them."""
    with _open(name) as file:
        content = file.read()
        codec = _codec(content, encoding, name)
        return content, require_text(content.decode(codec, "surrogateescape"), name), codec


def require_text(text: str, name: str, first_line: int = 1) -> str:
    if undecoded := _UNDECODED.search(text):
        line = first_line + text.count("\n", 0, undecoded.start())
        raise InputError(f"{display_name(name)}:{line}: holds bytes that do not decode; check the file or --encoding")
    return text


@contextmanager
def _open(name: str) -> Iterator[IO[bytes]]:
    try:
        with nullcontext(sys.stdin.buffer) if name == STDIN else open(name, "rb") as file:
            yield file
    except UnicodeDecodeError as error:
        raise InputError(f"{display_name(name)}: not valid {error.encoding}; check the file or --encoding") from error


def _codec(sample: bytes, encoding: str | None, name: str) -> str:
    encoding = encoding or detect_encoding(sample)
    if encoding is None:
        raise InputError(f"{display_name(name)}: binary, or not {NAMES} (see --encoding)")
    # These codecs leave the BOM in the text, so that writing it back gives the same bytes.
    utf_16 = "utf-16-be" if sample.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
    codec = {"utf-16": utf_16, "utf-8-sig": "utf-8"}.get(encoding, encoding)
    text = sample[:_SAMPLE_BYTES].decode(codec, "replace")
    if len(_CONTROL.findall(text)) > 4 + len(text) // 10:
        raise InputError(f"{display_name(name)}: a binary file, not text")
    return codec


class _Resumed(io.RawIOBase):
    """A stream with the sample that was read from it put back; a pipe cannot seek."""

    def __init__(self, sample: bytes, rest: IO[bytes]) -> None:
        self.sample, self.rest = io.BytesIO(sample), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self.sample.read(len(buffer)) or self.rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)
