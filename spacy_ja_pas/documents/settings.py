"""A team's settings: `ja-pas.toml`, or `[tool.ja-pas]` in `pyproject.toml`."""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ..reorder.modes import MODES
from ..reorder.rules.names import RULES
from .encodings import BOM, decode
from .files import absolute, display_name
from .ignored import Patterns
from .problems import InputError, unknown

SETTINGS_FILES = ("ja-pas.toml", "pyproject.toml")


@dataclass(frozen=True)
class Settings:
    """None leaves the choice to the component."""

    exclude: Patterns | None = None
    mode: str | None = None
    min_score: float | None = None
    ignore: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    baseline: Path | None = None


class SettingsFinder:
    """Reads each settings file once."""

    def __init__(self, overrides: Mapping[str, Any]) -> None:
        self._overrides = {key: value for key, value in overrides.items() if value is not None}
        self._own = cache(_own_settings)

    def settings_for(self, path: str | Path) -> Settings:
        """Those of the nearest file upward, with the overrides."""
        nearest = next(filter(None, map(self._own, absolute(path).parents)), Settings())
        return replace(nearest, **self._overrides)

    def excludes(self, path: str | Path) -> bool:
        """Outer files first, so that an excluded folder's own is never read."""
        path = absolute(path)
        files = filter(None, map(self._own, reversed(path.parents)))
        return any(settings.exclude and settings.exclude.leave_out(path) for settings in files)


def _own_settings(folder: Path) -> Settings | None:
    own, shared = (folder / name for name in SETTINGS_FILES)
    if own.is_file():
        return _settings(_table(own), own)
    # A pyproject.toml that is not for us is no business of ours, even if it is broken.
    if shared.is_file() and re.search(rb"ja[-_]pas", shared.read_bytes()):
        tools = _table(shared).get("tool")
        for name in ("ja-pas", "ja_pas"):
            if isinstance(tools, dict) and isinstance(tools.get(name), dict):
                return _settings(tools[name], shared)
    return None


def _table(file: Path) -> dict[str, Any]:
    name = display_name(str(file))
    try:
        return tomllib.loads(decode(file.read_bytes(), None, name)[0].removeprefix(BOM))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{name}: not TOML: {error}") from error


def _settings(table: dict[str, Any], file: Path) -> Settings:
    readers: dict[str, Callable[[Any], Any]] = {
        "exclude": lambda value: Patterns(file.parent, _strings(value)),
        "mode": lambda value: _one_of("mode", _string(value), MODES),
        "min-score": _probability,
        "ignore": lambda value: tuple(_one_of("rule", rule, tuple(RULES)) for rule in _strings(value)),
        "terms": _strings,
        "baseline": lambda value: absolute(file.parent / _string(value)),
    }
    values = {}
    for key, value in table.items():
        if not (reader := readers.get(key.replace("_", "-"))):
            raise InputError(f"{display_name(str(file))}: {unknown('key', key, readers)}")
        try:
            values[key.replace("-", "_")] = reader(value)
        except ValueError as error:
            raise InputError(f"{display_name(str(file))}: {key}: {error}") from error
    return Settings(**values)


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("must be a string")
    return value


def _strings(value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError('must be a list of strings, such as ["a", "b"]')
    return tuple(value)


def _probability(value: Any) -> float:
    if type(value) not in (int, float) or not 0 <= value <= 1:
        raise ValueError("must be a number between 0 and 1")
    return float(value)


def _one_of(kind: str, name: str, known: tuple[str, ...]) -> str:
    if name not in known:
        raise ValueError(unknown(kind, name, known))
    return name
