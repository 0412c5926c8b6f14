"""Patterns of files to leave out, as `.gitignore` has them."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from wcmatch import glob

from .files import absolute

_FLAGS = glob.GLOBSTAR | glob.DOTGLOB | glob.FORCEUNIX


class _Pattern(NamedTuple):
    matcher: glob.WcMatcher[str]
    ignores: bool
    is_for_folders: bool


class Patterns:
    """Paths are absolute, and lie in the folder."""

    def __init__(self, folder: Path, lines: Iterable[str]) -> None:
        self._folder = folder
        self._patterns = [_pattern(line) for line in lines if line.strip() and not line.startswith("#")]

    def verdict(self, path: Path) -> bool | None:
        """What the last pattern for this very file or folder says; None if there is none."""
        name = _composed(path.relative_to(self._folder).as_posix())
        for matcher, ignores, is_for_folders in reversed(self._patterns):
            if matcher.match(name) and (not is_for_folders or path.is_dir()):
                return ignores
        return None

    def leave_out(self, path: Path) -> bool:
        """By itself, or with a folder that holds it."""
        return any(map(self.verdict, takewhile(self._folder.__ne__, (path, *path.parents))))


def _pattern(line: str) -> _Pattern:
    text = _composed(line).rstrip(" ").removeprefix("!")
    name = text.rstrip("/")
    anchored = name.removeprefix("./").lstrip("/") if "/" in name else f"**/{name}"
    return _Pattern(glob.compile(anchored, flags=_FLAGS), not line.startswith("!"), text.endswith("/"))


class GitIgnores:
    def __init__(self) -> None:
        self._own = cache(_own_patterns)
        self._first = cache(self._first_folder)

    def ignore(self, searched: Path, path: Path) -> bool:
        """Whether git would ignore this file or folder, which lies in the folder that is searched."""
        return self._ignore(absolute(path), self._first(absolute(searched)))

    def _ignore(self, path: Path, first: Path) -> bool:
        for folder in path.parents:
            if (verdict := self._own(folder).verdict(path)) is not None:
                return verdict
            if folder == first or _is_repository(folder):
                break
        return False

    def _first_folder(self, searched: Path) -> Path:
        """Its repository's root. But whoever names an ignored folder wants it searched."""
        root = next(filter(_is_repository, (searched, *searched.parents)), searched)
        return searched if root != searched and self._ignore(searched, root) else root


def _is_repository(folder: Path) -> bool:
    return (folder / ".git").exists()


def _own_patterns(folder: Path) -> Patterns:
    files = filter(Path.is_file, (folder / ".git/info/exclude", folder / ".gitignore"))
    lines = (line for file in files for line in file.read_text("utf-8-sig", "surrogateescape").splitlines())
    return Patterns(folder, lines)


def _composed(name: str) -> str:
    """macOS may give が in a file's name as two characters."""
    return unicodedata.normalize("NFC", name)
