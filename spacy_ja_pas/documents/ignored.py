"""Patterns of files to leave out, as `.gitignore` has them."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from .files import absolute


class Patterns:
    def __init__(self, folder: Path, lines: Iterable[str]) -> None:
        self._folder = folder
        self._spec = GitIgnoreSpec.from_lines(map(_composed, lines))

    def verdict(self, path: Path) -> bool | None:
        """Whether this file or folder, by its absolute path, is left out; None if no pattern speaks of it."""
        name = path.relative_to(self._folder).as_posix() + "/" * path.is_dir()
        return self._spec.check_file(_composed(name)).include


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
    return Patterns(folder, filter(is_pattern, lines))  # git passes over a bad one too


def is_pattern(line: str) -> bool:
    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _composed(name: str) -> str:
    """macOS may give が in a file's name as two characters."""
    return unicodedata.normalize("NFC", name)
