"""What a network thinks of a batch of sentences' order and commas, for a mode to decide on."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import ClassVar, NamedTuple

from .analysis import Analysis
from .parser import Parse, Parser


class Pair(IntEnum):
    """Whether the author had two supposed siblings in this order, and whether they really are whole siblings."""

    KEPT = 0
    SWAPPED = 1
    KEPT_MISPARSED = 2
    SWAPPED_MISPARSED = 3


SwapChances = dict[tuple[int, int], Sequence[float]]  # for siblings, earlier first: the chance of each Pair class


class Proposal(NamedTuple):
    analyses: list[Analysis]
    swaps: list[SwapChances]
    commas: Callable[[Sequence[Sequence[int]]], list[float]]  # from each sentence's order, each bunsetsu's logit


class ReorderNetwork(Parser):
    rewrite_biases: ClassVar[tuple[float, float]] = (0.0, 0.0)  # added to the logits of swaps and of commas

    def propose(self, parse: Parse, analyses: list[Analysis], *, moves: bool) -> Proposal:
        """Without `moves`, the swaps will not be used."""
        raise NotImplementedError
