"""Group sentences so that a network's working memory is bounded, whatever the input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from thinc.api import get_torch_default_device

Item = TypeVar("Item")

_MOST_WORDS = 1000  # more would no longer fit in the CPU's cache
# Tables over pairs of words are padded to the batch's longest sentence.
_MOST_PADDED_PAIRS = 600_000
GPU_ROOM = 24  # a GPU takes this many times as much at once, in about the same time


def bounded_batches(items: Iterable[Item], words_in: Callable[[Item], int], room: int = 0) -> Iterator[list[Item]]:
    """Consecutive items, in their order. `room` multiplies the bounds; by default it suits the device in use."""
    room = room or (GPU_ROOM if get_torch_default_device().type == "cuda" else 1)
    most_words, most_pairs = room * _MOST_WORDS, room * _MOST_PADDED_PAIRS
    batch: list[Item] = []
    words = longest = 0
    for item in items:
        size = words_in(item)
        if batch and (words + size > most_words or (len(batch) + 1) * max(longest, size) ** 2 > most_pairs):
            yield batch
            batch, words, longest = [], 0, 0
        batch.append(item)
        words, longest = words + size, max(longest, size)
    if batch:
        yield batch


def similar_lengths(lengths: Sequence[int], most_padding: int, room: int = 1) -> Iterator[list[int]]:
    """Indices in bounded batches that need little padding, which costs as much as text does."""
    group: list[int] = []
    padding = 0
    for at in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        padding += lengths[group[0]] - lengths[at] if group else 0
        if padding > most_padding * room**2:
            yield from bounded_batches(group, lengths.__getitem__, room)
            group, padding = [], 0
        group.append(at)
    yield from bounded_batches(group, lengths.__getitem__, room)
