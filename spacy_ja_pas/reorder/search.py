"""One beam search over the transition system's states, which chooses Reduce and Swap together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy

from .chart import Chart
from .transitions import Action, State, Tree

_BEAM = 8
_WIDEST_MARGIN = 1.5  # how far behind the best a state may fall
_CLOSE = 0.1  # a finished state this near the best is still worth its commas' scores

Swaps = Mapping[tuple[int, int], float]  # for two roots, earlier first: the score of their trees' changing places


class Hypothesis(NamedTuple):
    score: float  # of the actions so far
    state: State


def best_derivations(
    arcs: numpy.ndarray, tree: Sequence[int], swaps: Swaps, may_swap: Callable[[Tree, Tree], bool]
) -> list[Hypothesis]:
    """The best final states, best first and still without commas. `tree` is `best_tree(arcs)`."""
    size = len(tree)
    if max(swaps.values(), default=0) <= 0:
        return [Hypothesis(0.0, State.unmoved(tree))]
    # An action that costs more than all the Swaps together can gain is in no winning derivation.
    margin = min(_CLOSE + sum(score for score in swaps.values() if score > 0), _WIDEST_MARGIN)
    swaps = {pair: score for pair, score in swaps.items() if score > -margin}
    own = arcs[range(size), tree]
    # Where the tree gives up a better arc to stay projective, another tree can win that back.
    slack = (arcs[:-1].max(1) - own[:-1]).sum()
    plausible = numpy.where(arcs >= own[:, None] - margin - slack, arcs, -numpy.inf)
    chart = Chart(plausible)
    scores: list[dict[int, float]] = [{} for _ in tree]
    for dependent, head in numpy.argwhere(plausible[:-1] > -numpy.inf).tolist():
        scores[dependent][head] = plausible.item(dependent, head)
    beam = [Hypothesis(0.0, State(size))]
    for front in range(1, size):
        # States with the same roots on the stack have the same future, so only the best of them is kept.
        placed: dict[tuple[int, ...], Hypothesis] = {}
        for reduced in (option for hypothesis in beam for option in _reductions(hypothesis, scores)):
            for option in _placements(reduced, swaps, may_swap):
                roots = tuple([subtree[-1] for subtree in option.state.stack])
                if roots not in placed or option.score > placed[roots].score:
                    placed[roots] = option
        prospects = [(option.score + chart.ahead(roots).item(front), option) for roots, option in placed.items()]
        beam = _best(prospects, margin)
    finished = (option for hypothesis in beam for option in _reductions(hypothesis, scores))
    return _best([(option.score, option) for option in finished], _CLOSE)


def _best(ranked: list[tuple[float, Hypothesis]], margin: float) -> list[Hypothesis]:
    ranked.sort(key=lambda item: -item[0])
    return [hypothesis for rank, hypothesis in ranked[:_BEAM] if rank >= ranked[0][0] - margin]


def _reductions(hypothesis: Hypothesis, arcs: list[dict[int, float]]) -> Iterator[Hypothesis]:
    """After none, one or more Reduces. `arcs` has each dependent's possible heads, in order."""
    score, state = hypothesis
    front = state.front[-1]
    while state.stack:
        heads = arcs[state.stack[-1][-1]]
        if next(reversed(heads)) > front:
            yield Hypothesis(score, state)
        if front not in heads:
            return
        known, state = len(state.arcs), state.apply(Action.REDUCE)
        score += sum(arcs[dependent].get(front, -numpy.inf) for dependent, _ in state.arcs[known:])
    yield Hypothesis(score, state)


def _placements(hypothesis: Hypothesis, swaps: Swaps, may_swap: Callable[[Tree, Tree], bool]) -> Iterator[Hypothesis]:
    """The front swapped past none, one or more trees, then everything shifted back."""
    score, state = hypothesis
    while True:
        shifted = state.apply(Action.SHIFT)
        while shifted.reordering:
            shifted = shifted.apply(Action.SHIFT)
        yield Hypothesis(score, shifted)
        if not state.stack or (pair := (state.stack[-1][-1], state.front[-1])) not in swaps:
            return
        if not may_swap(state.stack[-1], state.front):
            return
        score, state = score + swaps[pair], state.apply(Action.SWAP)


def best_tree(arcs: numpy.ndarray) -> list[int]:
    """The best head-final projective tree for [dependent, head] scores that rule out leftward heads."""
    heads = [*arcs[:-1].argmax(1).tolist(), -1]
    return heads if is_projective(heads) else Chart(arcs).best_tree()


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
