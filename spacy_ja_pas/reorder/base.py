"""What a network thinks of a batch of sentences' order and commas, for a mode to decide on."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import ClassVar, NamedTuple

from torch import Tensor

from .parse import Parse
from .parser import BunsetsuBatch, Parser
from .transitions import State


class Pair(IntEnum):
    """Whether the author had two supposed siblings in this order, and whether they really are whole siblings."""

    KEPT = 0
    SWAPPED = 1
    KEPT_MISPARSED = 2
    SWAPPED_MISPARSED = 3


SwapChances = dict[tuple[int, int], Sequence[float]]  # for siblings, earlier first: the chance of each Pair class
SiblingPair = tuple[int, int, int]  # sentence, earlier, later

_FURTHEST_SIBLING = 8  # keeps the number of pairs linear
_LEAST_SIBLING_CHANCE = 0.2


class ActionScores(NamedTuple):
    parses: list[Parse]  # their arcs score Reduce
    swaps: list[SwapChances]
    commas: Callable[[Sequence[int], Sequence[State]], list[float]]  # of sentences' final states: each bunsetsu's logit


class ReorderNetwork(Parser):
    rewrite_biases: ClassVar[tuple[float, float]] = (0.0, 0.0)  # added to the logits of swaps and of commas

    def score_actions(self, batch: BunsetsuBatch, parses: list[Parse], *, moves: bool) -> ActionScores:
        """Without `moves`, the swaps will not be used."""
        swaps: list[SwapChances] = [{} for _ in parses]
        trees = [parse.heads for parse in parses]
        if pairs := moves and sorted({*sibling_pairs(trees), *_likely_siblings(batch)}):
            for (at, earlier, later), chances in zip(
                pairs, self.swaps(batch, trees, pairs).softmax(1).tolist(), strict=True
            ):
                swaps[at][earlier, later] = chances

        def commas(sentences: Sequence[int], states: Sequence[State]) -> list[float]:
            return self.commas(batch.select(sentences), [s.heads for s in states], [s.order for s in states]).tolist()

        return ActionScores(parses, swaps, commas)

    def swaps(self, batch: BunsetsuBatch, trees: Sequence[Sequence[int]], pairs: Sequence[SiblingPair]) -> Tensor:
        """[pairs, Pair classes]: logits."""
        raise NotImplementedError

    def commas(self, batch: BunsetsuBatch, trees: Sequence[Sequence[int]], orders: Sequence[Sequence[int]]) -> Tensor:
        """[bunsetsu]: logits for the comma variant of each one's Shift or Reduce, given the output order."""
        raise NotImplementedError


def sibling_pairs(trees: Sequence[Sequence[int]]) -> Iterator[SiblingPair]:
    for sentence, heads in enumerate(trees):
        dependents: dict[int, list[int]] = {}
        for later, head in enumerate(heads[:-1]):
            siblings = dependents.setdefault(head, [])
            yield from ((sentence, earlier, later) for earlier in siblings[-_FURTHEST_SIBLING:])
            siblings.append(later)


def _likely_siblings(batch: BunsetsuBatch) -> Iterator[SiblingPair]:
    """Those of other trees than the best, which the search may prefer for their order."""
    chances = batch.arcs.exp().triu(1)
    shared = (chances @ chances.mT).triu(1).tril(2 * _FURTHEST_SIBLING)
    for sentence, earlier, later in (shared > _LEAST_SIBLING_CHANCE).nonzero().tolist():
        if later < batch.counts[sentence] - 1:
            yield sentence, earlier, later
