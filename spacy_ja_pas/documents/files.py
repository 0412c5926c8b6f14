"""Find input files and open them."""

import io
import os
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import chain
from pathlib import Path
from typing import IO, Any

from .encodings import BOM, MARK_ERRORS, SAMPLE_BYTES, choose_codec
from .problems import Report

STDIN = "-"
_HIDDEN = (".", "~$")  # the second is the lock on a workbook that is open in Excel

Skips = Callable[[Path, Path], bool]  # of the folder that is searched, and a file or folder in it


def find_files(
    names: Sequence[str], suffixes: Collection[str], report: Report, skips: Skips = lambda searched, path: False
) -> Iterator[str]:
    """Files as named. In a folder, those with these suffixes, outside hidden folders and node_modules."""
    for name in names or [STDIN]:
        if os.path.isdir(name):
            yield from sorted(_search(name, suffixes, report, skips))
        else:
            yield name


def _search(name: str, suffixes: Collection[str], report: Report, skips: Skips) -> Iterator[str]:
    is_empty = True
    for folder, folders, files in os.walk(name, onerror=lambda e: report(f"{e.filename}: {e.strerror}")):
        visible = [child for child in folders if not child.startswith(".") and child != "node_modules"]
        folders[:] = [child for child in visible if not skips(Path(name), Path(folder, child))]
        paths = (Path(folder, file) for file in files if not file.startswith(_HIDDEN))
        # A link may lead out of the folder, or to a file that is listed already.
        found = [path for path in paths if path.suffix.lower() in suffixes and not path.is_symlink()]
        is_empty = is_empty and not found and folders == visible
        yield from (str(path) for path in found if not skips(Path(name), path))
    if is_empty:
        report(f"{name}: no {', '.join(suffixes)} file in this folder")


def absolute(path: str | Path) -> Path:
    """Without `..`, but with its links: a file belongs to the project in which it is named."""
    return Path(os.path.abspath(path))


def display_name(name: str) -> str:
    return "<stdin>" if name == STDIN else os.fsencode(name).decode(errors="replace")


def read_bytes(name: str) -> bytes:
    with _open(name) as file:
        return file.read()


@contextmanager
def open_lines(name: str, encoding: str | None) -> Iterator[Iterator[str]]:
    """With their line ends and without a BOM. What is used of them has yet to pass `require_text`."""
    with _open(name) as file:
        sample = file.read(SAMPLE_BYTES)
        codec = choose_codec(sample, encoding, display_name(name))
        # A terminal that is read past its end waits for more.
        whole = io.BytesIO(sample) if len(sample) < SAMPLE_BYTES else io.BufferedReader(_Resumed(sample, file))
        lines = io.TextIOWrapper(whole, codec, MARK_ERRORS, newline="")
        yield chain([lines.readline().removeprefix(BOM)], lines)


def _open(name: str) -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if name == STDIN else open(name, "rb")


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
