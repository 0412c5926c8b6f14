"""What a network thinks of a batch of sentences' order and commas, for a mode to decide on."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import ClassVar, NamedTuple

from torch import Tensor

from .parse import Parse
from .parser import BunsetsuBatch, Parser


class Pair(IntEnum):
    """Whether the author had two supposed siblings in this order, and whether they really are whole siblings."""

    KEPT = 0
    SWAPPED = 1
    KEPT_MISPARSED = 2
    SWAPPED_MISPARSED = 3


SwapChances = dict[tuple[int, int], Sequence[float]]  # for siblings, earlier first: the chance of each Pair class


class ActionScores(NamedTuple):
    parses: list[Parse]
    swaps: list[SwapChances]
    commas: Callable[[Sequence[Sequence[int]]], list[float]]  # from each sentence's order, each bunsetsu's logit


class ReorderNetwork(Parser):
    rewrite_biases: ClassVar[tuple[float, float]] = (0.0, 0.0)  # added to the logits of swaps and of commas

    def score_actions(self, batch: BunsetsuBatch, parses: list[Parse], *, moves: bool) -> ActionScores:
        """Without `moves`, the swaps will not be used."""
        trees = [parse.heads for parse in parses]
        swaps: list[SwapChances] = [{} for _ in parses]
        if moves:
            pairs, logits = self.swaps(batch, trees)
            for (sentence, earlier, later), chances in zip(pairs, logits.softmax(1).tolist(), strict=True):
                swaps[sentence][earlier, later] = chances
        return ActionScores(parses, swaps, lambda orders: self.commas(batch, trees, orders).tolist())

    def swaps(self, batch: BunsetsuBatch, trees: Sequence[Sequence[int]]) -> tuple[list[tuple[int, int, int]], Tensor]:
        """The pairs of siblings as (sentence, earlier, later), and for each the logit of each Pair class."""
        raise NotImplementedError

    def commas(self, batch: BunsetsuBatch, trees: Sequence[Sequence[int]], orders: Sequence[Sequence[int]]) -> Tensor:
        """[bunsetsu]: logits for the comma variant of each one's Shift or Reduce, given the output order."""
        raise NotImplementedError
