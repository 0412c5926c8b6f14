"""Group sentences so that a network's working memory is bounded, whatever the input."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_MOST_WORDS = 1000  # more would no longer fit in the CPU's cache
# Tables over pairs of words are padded to the batch's longest sentence.
_MOST_PADDED_PAIRS = 600_000


def bounded_batches(items: Iterable[Item], words_in: Callable[[Item], int]) -> Iterator[list[Item]]:
    """Consecutive items, in their order."""
    batch: list[Item] = []
    words = longest = 0
    for item in items:
        size = words_in(item)
        if batch and (words + size > _MOST_WORDS or (len(batch) + 1) * max(longest, size) ** 2 > _MOST_PADDED_PAIRS):
            yield batch
            batch, words, longest = [], 0, 0
        batch.append(item)
        words, longest = words + size, max(longest, size)
    if batch:
        yield batch


def similar_lengths(lengths: Sequence[int], most_padding: int) -> Iterator[list[int]]:
    """Indices in bounded batches that need little padding, which costs as much as text does."""
    group: list[int] = []
    padding = 0
    for at in sorted(range(len(lengths)), key=lambda at: -lengths[at]):
        padding += lengths[group[0]] - lengths[at] if group else 0
        if padding > most_padding:
            yield from bounded_batches(group, lengths.__getitem__)
            group, padding = [], 0
        group.append(at)
    yield from bounded_batches(group, lengths.__getitem__)
