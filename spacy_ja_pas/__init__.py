"""Japanese predicate-argument analysis, word reordering and comma insertion for spaCy."""

import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .pas.frames import Argument, Frame
    from .pictures import render
    from .reorder.refinements import Refinement
    from .storage import NotProcessedError
    from .streams import Passage, Stream, passages, process

__all__ = ["Argument", "Frame", "NotProcessedError", "Passage", "Refinement", "Stream", "passages", "process", "render"]

_MODULES = ("pas.frames", "reorder.refinements", "storage", "streams", "pictures")


def __getattr__(name: str) -> Any:
    """Imports on first use: spaCy imports torch, which `ja-pas --help` must not wait for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = [import_module(f"{__name__}.{module}") for module in _MODULES]
    return next(getattr(module, name) for module in modules if hasattr(module, name))


if "spacy.language" in sys.modules:
    # Registers the Doc extensions for a program that reads stored Docs without making a pipeline.
    import_module(f"{__name__}.factories")
