"""The findings that a team has agreed to live with, so that only new ones fail."""

import json
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..text.edits import Edit
from .atomic import replacing
from .encodings import BOM, decode
from .files import absolute, display_name
from .problems import InputError

_VERSION = 1
_GLIMPSE = 20
_SENTENCE_EDGE = re.compile(r"[。．！？\r\n]")


class _Entry(NamedTuple):
    """No line number, so that it holds wherever the text moves."""

    text: str
    replacement: str
    context: str  # the letters around it, which tell apart findings in the same words


class Baseline:
    def __init__(self, path: Path, *, may_be_new: bool = False) -> None:
        self.path = path
        self._name = display_name(str(path))
        self._recorded: set[str] = set()
        if path.exists() and path.stat().st_size:
            self._files = self._read()
        elif may_be_new:
            self._files = {}
        else:
            raise InputError(f"{self._name}: no such baseline; make it with --update-baseline")

    def _read(self) -> dict[str, list[_Entry]]:
        try:
            stored = json.loads(decode(self.path.read_bytes(), "utf-8", self._name)[0].removeprefix(BOM))
            if stored["version"] != _VERSION:
                raise InputError(
                    f"{self._name}: a baseline of version {stored['version']!r}; this ja-pas reads {_VERSION}"
                )
            return {
                file: [_Entry(*(str(entry[field]) for field in _Entry._fields)) for entry in entries]
                for file, entries in stored["files"].items()
            }
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{self._name}: not a baseline; if a merge has damaged it, delete it and make it again"
            ) from error

    def new_among(self, file: str, source: str, edits: Sequence[Edit]) -> list[Edit]:
        """Each entry excuses one finding: its own if that is unchanged, or else one in the same words."""
        left = Counter(self._files.get(self._key(file), ()))
        changed = []
        for edit in edits:
            if left[entry := _entry(source, edit)]:
                left[entry] -= 1
            else:
                changed.append((edit, entry[:2]))
        alike = Counter(entry[:2] for entry in left.elements())
        new = []
        for edit, words in changed:
            alike[words] -= 1
            if alike[words] < 0:
                new.append(edit)
        return new

    def record(self, file: str, source: str, edits: Sequence[Edit]) -> None:
        self._files[key := self._key(file)] = [_entry(source, edit) for edit in edits]
        self._recorded.add(key)

    def save(self) -> int:
        """How many findings it has. A file that was not checked keeps its own, unless it is gone."""
        # Sorted, so that moving a paragraph changes nothing here.
        files = {
            file: [entry._asdict() for entry in sorted(entries)]
            for file, entries in sorted(self._files.items())
            if entries and (file in self._recorded or self._exists(file))
        }
        text = json.dumps({"version": _VERSION, "files": files}, ensure_ascii=False, indent=2)
        with replacing(self.path.resolve()) as draft:
            draft.write_bytes(f"{text}\n".encode())
        return sum(map(len, files.values()))

    def _exists(self, key: str) -> bool:
        return any((self.path.parent / unicodedata.normalize(form, key)).exists() for form in ("NFC", "NFD"))

    def _key(self, file: str) -> str:
        """The same on every system, and from whichever folder the command is run."""
        relative = os.path.relpath(absolute(file).parent.resolve() / Path(file).name, self.path.parent.resolve())
        return unicodedata.normalize("NFC", display_name(Path(relative).as_posix()))


def _entry(source: str, edit: Edit) -> _Entry:
    text = source[edit.start : edit.end]
    before = _SENTENCE_EDGE.split(source[max(0, edit.start - _GLIMPSE) : edit.start])[-1]
    after = _SENTENCE_EDGE.split(source[edit.end : edit.end + _GLIMPSE])[0]
    return _Entry(text, edit.replacement, re.sub(r"\W", "", f"{before}{text}{after}"))
