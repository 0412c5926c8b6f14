"""An editor sends the whole page at each keystroke, with all paragraphs but one as they were."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

# Together they bound the memory that is held.
_MOST_PARAGRAPHS = 2000
_LONGEST_PARAGRAPH = 2000


def remembered(function: Function) -> Function:
    """For a pure function whose first argument is a paragraph's text."""
    cached = lru_cache(_MOST_PARAGRAPHS)(function)

    @wraps(function)
    def call(text: str, *others: Any) -> Any:
        return (cached if len(text) <= _LONGEST_PARAGRAPH else function)(text, *others)

    return cast(Function, call)
