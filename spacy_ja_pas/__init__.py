"""Japanese predicate-argument analysis, word reordering and comma insertion for spaCy."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .results.entities import Entity
    from .results.frames import Argument, Bridge, Frame
    from .results.pictures import render
    from .results.refinements import Refinement
    from .results.restoring import restore
    from .results.storage import NotProcessedError
    from .results.streams import Passage, Stream, passages, process

__all__ = [
    "Argument",
    "Bridge",
    "Entity",
    "Frame",
    "NotProcessedError",
    "Passage",
    "Refinement",
    "Stream",
    "passages",
    "process",
    "render",
    "restore",
]

_MODULES = ("frames", "entities", "refinements", "restoring", "storage", "streams", "pictures")


def __getattr__(name: str) -> Any:
    """Imports on first use: spaCy imports torch, which `ja-pas --help` must not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = [import_module(f"{__name__}.results.{module}") for module in _MODULES]
    return next(getattr(module, name) for module in modules if hasattr(module, name))


if "spacy.language" in sys.modules:
    # Registers the Doc extensions for a program that reads stored Docs without making a pipeline.
    import_module(f"{__name__}.factories")
