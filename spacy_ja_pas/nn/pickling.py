"""A pickle hands a pipeline to a worker. One from another version is refused before any of it is read."""

from collections.abc import Callable
from importlib.metadata import version
from pickle import UnpicklingError
from typing import Any


def with_version_check(reduced: tuple[Any, ...]) -> tuple[Any, ...]:
    rebuild, arguments, *state = reduced
    return _rebuilt, (_Version(), rebuild, arguments), *state


def refusing(old_class: str) -> Callable[[str], Any]:
    """A module's `__getattr__`. Pickles of 0.2.0 and before hold no version, but they ask for this class first."""

    def missing(name: str) -> Any:
        if name == old_class:
            _require("0.2.0 or earlier")
        raise AttributeError(name)

    return missing


class _Version:
    def __reduce__(self) -> tuple[Any, ...]:
        return _require, (version("spacy_ja_pas"),)


def _require(written_by: str) -> None:
    if written_by != version("spacy_ja_pas"):
        raise UnpicklingError(
            f"This pipeline was pickled by spacy_ja_pas {written_by}, and opens only in that version. "
            "Save it there with nlp.to_disk(), which every later version reads."
        )


def _rebuilt(_: None, rebuild: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    return rebuild(*arguments)
