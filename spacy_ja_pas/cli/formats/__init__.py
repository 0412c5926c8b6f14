"""The output formats of `ja-pas analyze`: a module each, with `write` and perhaps an `OPENING` and a `CLOSING`."""

from collections.abc import Callable, Iterator
from importlib import import_module
from pkgutil import iter_modules
from typing import NamedTuple

FORMATS = [module.name for module in iter_modules(__path__)]


class Format(NamedTuple):
    write: Callable[..., Iterator[str]]  # one document, from its number, its record and its passages
    opening: str
    closing: str


def load_format(name: str) -> Format:
    module = import_module(f".{name}", __name__)
    return Format(module.write, getattr(module, "OPENING", ""), getattr(module, "CLOSING", ""))
