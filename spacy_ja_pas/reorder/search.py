"""Find the best-scoring actions.

A Reduce scores the same whatever the order, so the best set of them, the tree, is found exactly.
A beam then searches the Shifts and Swaps that build that tree.
"""

from collections.abc import Iterator, Mapping, Sequence

import numpy
from numpy.lib.stride_tricks import as_strided

from .transitions import Action, State

_BEAM = 8

Swaps = Mapping[tuple[int, int], float]  # for siblings, earlier first: the score of changing their places


def best_tree(scores: numpy.ndarray) -> list[int]:
    """The best head-final projective tree for [dependent, head] scores that rule out leftward heads."""
    size = len(scores)
    heads = [*scores[:-1].argmax(1).tolist(), -1]
    if is_projective(heads):
        return heads
    # from_start[i, w] and to_end[j, w] score the best subtree of w + 1 bunsetsu that starts at i, or ends at j.
    from_start, to_end = numpy.zeros((2, size, size), scores.dtype)
    split = numpy.zeros((size, size), int)
    row, column = scores.strides
    for width in range(1, size):
        arcs = as_strided(scores[:, width:], (size - width, width), (row + column, row))
        totals = from_start[:-width, :width] + arcs + to_end[width:, width - 1 :: -1]
        split[:-width, width] = totals.argmax(1)
        from_start[:-width, width] = to_end[width:, width] = totals.max(1)
    spans = [(0, size - 1)]
    for start, end in spans:
        if start < end:
            dependent = start + int(split[start, end - start])
            heads[dependent] = end
            spans += [(start, dependent), (dependent + 1, end)]
    return heads


def is_projective(heads: Sequence[int]) -> bool:
    """Whether every head is to the right, the last bunsetsu is the root, and no arcs cross."""
    open_heads: list[int] = []
    for at, head in enumerate(heads[:-1]):
        while open_heads and open_heads[-1] == at:
            open_heads.pop()
        if not at < head <= (open_heads[-1] if open_heads else len(heads) - 1):
            return False
        open_heads.append(head)
    return heads[-1] == -1


def subtree_starts(heads: Sequence[int]) -> list[int]:
    starts = list(range(len(heads)))
    for dependent, head in enumerate(heads[:-1]):
        starts[head] = min(starts[head], starts[dependent])
    return starts


def best_order(heads: Sequence[int], swaps: Swaps) -> Sequence[int]:
    """Only the pairs in `swaps` can change places."""
    if max(swaps.values(), default=0) <= 0:
        return range(len(heads))
    beam = [(0.0, State(len(heads)))]
    while True:
        # Orders that differ only inside finished subtrees have the same future; the best of them is kept.
        reduced: dict[tuple[int, ...], tuple[float, State]] = {}
        for score, state in beam:
            while state.stack and heads[state.stack[-1][-1]] == state.front[-1]:
                state = state.apply(Action.REDUCE)
            if state.is_final:
                return state.order
            reduced.setdefault(tuple(tree[-1] for tree in state.stack), (score, state))
        placed = (option for score, state in reduced.values() for option in _placements(score, state, swaps))
        beam = sorted(placed, key=lambda option: -option[0])[:_BEAM]


def _placements(score: float, state: State, swaps: Swaps) -> Iterator[tuple[float, State]]:
    """The front swapped past none, one or more of its siblings, then everything shifted back."""
    while True:
        shifted = state.apply(Action.SHIFT)
        while shifted.reordering:
            shifted = shifted.apply(Action.SHIFT)
        yield score, shifted
        if not state.stack or (pair := (state.stack[-1][-1], state.front[-1])) not in swaps:
            return
        score, state = score + swaps[pair], state.apply(Action.SWAP)
