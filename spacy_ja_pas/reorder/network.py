"""The default network: scores every Swap and comma from the vectors of a sentence's bunsetsu."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from ..nn.encoder import Encoder
from ..nn.layers import Gelu, Linear, buckets, projection, take
from ..nn.recurrent import PackedBiLSTM
from .base import Pair, ReorderNetwork, SiblingPair
from .parser import BunsetsuBatch
from .search import subtree_starts

_SIZES = (0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40)


class ActionNetwork(ReorderNetwork):
    # Chosen on dev. A text sent for rewriting is more often out of order, and short of commas, than the training mix.
    rewrite_biases = (0.3, 0.8)

    def __init__(self, encoder: Encoder, hidden: int, phrase_depth: int) -> None:
        super().__init__(encoder, hidden, phrase_depth)
        width = encoder.width
        self.for_order = _TreeReader(width, hidden)
        self.earlier = Linear(hidden, 2 * hidden)
        self.later = Linear(hidden, 2 * hidden)
        self.size_difference = nn.Embedding(2 * len(_SIZES) + 1, hidden)
        self.swap = nn.Sequential(Gelu(), projection(hidden, hidden), Linear(hidden, len(Pair)))
        self.for_commas = _TreeReader(width, hidden)
        self.comma = Linear(hidden, 1)

    def swaps(self, batch: BunsetsuBatch, trees: Sequence[Sequence[int]], pairs: Sequence[SiblingPair]) -> Tensor:
        firsts = list(accumulate(batch.counts, initial=0))
        flat = [(firsts[sentence] + earlier, firsts[sentence] + later) for sentence, earlier, later in pairs]
        vectors, lengths = self.for_order(batch, trees, [range(count) for count in batch.counts])
        left, right = batch.sizes.new_tensor(flat).view(-1, 2).unbind(1)
        left_sum, left_product = take(self.earlier(vectors), left).chunk(2, 1)
        right_sum, right_product = take(self.later(vectors), right).chunk(2, 1)
        difference = lengths[right] - lengths[left]
        longer = self.size_difference(len(_SIZES) + difference.sign() * buckets(difference.abs(), _SIZES)) / 4
        return self.swap(left_sum + right_sum + left_product * right_product + longer)

    def commas(self, batch: BunsetsuBatch, trees: Sequence[Sequence[int]], orders: Sequence[Sequence[int]]) -> Tensor:
        return self.comma(self.dropout(self.for_commas(batch, trees, orders)[0]))[:, 0]


class _TreeReader(nn.Module):
    """Reads bunsetsu in a given order, each with its head and its subtree."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.roles = Linear(width, 3 * hidden)
        self.shape = nn.Embedding(4 * (len(_SIZES) + 1), hidden)
        self.norm = nn.LayerNorm(hidden)
        self.recurrent = PackedBiLSTM(hidden, 1)

    def forward(
        self, batch: BunsetsuBatch, trees: Sequence[Sequence[int]], orders: Sequence[Sequence[int]]
    ) -> tuple[Tensor, Tensor]:
        """In the input's order: [bunsetsu, hidden], and each subtree's length in words."""
        rows: list[tuple[int, int, int, int]] = []
        for heads, order in zip(trees, orders, strict=True):
            first, last = len(rows), len(rows) + len(heads) - 1
            columns = zip(order, heads, subtree_starts(heads), strict=True)
            rows += (
                (first + placed, last if head < 0 else first + head, first + start, first)
                for placed, head, start in columns
            )
        placed, head, start, opening = batch.sizes.new_tensor(rows).unbind(1)
        rank = placed.argsort()
        read = batch.sizes.cumsum(0)
        lengths = read - (read - batch.sizes)[start]
        written = batch.sizes[placed].cumsum(0)[rank]
        to_head = (written - batch.sizes)[head] - written
        from_opening = written - (read - batch.sizes)[opening]
        moved = (rank - torch.arange(len(rank), device=rank.device)).abs()
        shape = buckets(torch.stack([lengths, to_head, from_opening, moved], 1), _SIZES)
        shape = self.shape(shape + torch.arange(4, device=rank.device) * (len(_SIZES) + 1)).sum(1) / 5
        own, as_head, as_start = self.roles(batch.vectors).chunk(3, 1)
        values = self.norm(own + take(as_head, head) / 2 + take(as_start, start) / 2 + shape)
        return take(self.recurrent(take(values, placed), batch.counts), rank), lengths
