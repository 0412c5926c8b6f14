"""The network: encodes a sentence once, finds its bunsetsu, and scores every action from their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate

import torch
from torch import Tensor, nn

from ..nn.encoder import Encoder
from ..nn.layers import ArcScorer, Dropout, Gelu, buckets, padded_groups, projection, take
from ..nn.recurrent import PackedBiLSTM
from ..text.words import Word
from .search import best_tree, subtree_starts

_SIZES = (0, 1, 2, 3, 4, 6, 8, 11, 15, 20, 28, 40)
_FURTHEST_SIBLING = 8  # keeps the number of pairs linear


class Trait(IntEnum):
    FIXED = 0  # a conjunct, an apposition or a bare noun on a noun
    ADNOMINAL = 1
    VERBAL = 2


class Pair(IntEnum):
    """Whether the author had two supposed siblings in this order, and whether they really are whole siblings."""

    KEPT = 0
    SWAPPED = 1
    KEPT_MISPARSED = 2
    SWAPPED_MISPARSED = 3


@dataclass(frozen=True)
class Parse:
    """A batch of sentences; its bunsetsu are numbered through the batch."""

    counts: list[int]  # bunsetsu in each sentence
    sizes: Tensor  # [bunsetsu]: words in each
    vectors: Tensor  # [bunsetsu, width]
    traits: Tensor  # [bunsetsu, traits], logits
    arcs: Tensor  # [sentences, n, n]: log-probabilities, which score Reduce

    def trees(self) -> list[list[int]]:
        scores = self.arcs.detach().cpu().numpy()
        return [best_tree(table[:count, :count]) for table, count in zip(scores, self.counts, strict=True)]


class ActionScorer(nn.Module):
    def __init__(self, encoder: Encoder, hidden: int) -> None:
        super().__init__()
        width = encoder.width
        self.encoder = encoder
        self.dropout = Dropout()
        self.boundary = nn.Linear(width, 1)
        self.bunsetsu = nn.Sequential(nn.Linear(3 * width, width), nn.LayerNorm(width))
        self.between_bunsetsu = PackedBiLSTM(width, 1)
        self.traits = nn.Linear(width, len(Trait))
        self.arc_scorer = ArcScorer(width, hidden)
        self.for_order = _TreeReader(width, hidden)
        self.earlier = nn.Linear(hidden, 2 * hidden)
        self.later = nn.Linear(hidden, 2 * hidden)
        self.size_difference = nn.Embedding(2 * len(_SIZES) + 1, hidden)
        self.swap = nn.Sequential(Gelu(), projection(hidden, hidden), nn.Linear(hidden, len(Pair)))
        self.for_commas = _TreeReader(width, hidden)
        self.comma = nn.Linear(hidden, 1)

    def encode(self, sentences: Sequence[Sequence[Word]], marks: Sequence[bool]) -> tuple[Tensor, Tensor]:
        """Each word's vector, and the logit of its starting a bunsetsu."""
        words = self.dropout(self.encoder(sentences, self.boundary.weight.new_tensor(marks)))
        return words, self.boundary(words)[:, 0]

    def parse(self, words: Tensor, sizes: Sequence[Sequence[int]]) -> Parse:
        """`sizes`: for each sentence, the number of words in each bunsetsu."""
        counts = [len(sentence) for sentence in sizes]
        size = torch.tensor([size for sentence in sizes for size in sentence], device=words.device)
        ends = size.cumsum(0)
        totals = words.new_zeros(len(size), words.shape[1]).index_add(0, torch.repeat_interleave(size), words)
        joined = torch.cat([take(words, ends - size), take(words, ends - 1), totals / size[:, None]], 1)
        vectors = self.dropout(self.between_bunsetsu(self.bunsetsu(joined), counts))
        index, mask = padded_groups(size.new_tensor(counts))
        allowed = mask[:, None, :].expand(-1, mask.shape[1], -1).triu(1)
        return Parse(counts, size, vectors, self.traits(vectors), self.arc_scorer(vectors, index, allowed))

    def swaps(self, parse: Parse, trees: Sequence[Sequence[int]]) -> tuple[list[tuple[int, int, int]], Tensor]:
        """The pairs of siblings as (sentence, earlier, later), and for each the logit of each Pair class."""
        pairs, flat = [], []
        for sentence, (first, heads) in enumerate(zip(accumulate(parse.counts, initial=0), trees, strict=False)):
            dependents: dict[int, list[int]] = {}
            for later, head in enumerate(heads[:-1]):
                siblings = dependents.setdefault(head, [])
                for earlier in siblings[-_FURTHEST_SIBLING:]:
                    pairs.append((sentence, earlier, later))
                    flat.append((first + earlier, first + later))
                siblings.append(later)
        vectors, lengths = self.for_order(parse, trees, [range(count) for count in parse.counts])
        left, right = parse.sizes.new_tensor(flat).view(-1, 2).unbind(1)
        left_sum, left_product = take(self.earlier(vectors), left).chunk(2, 1)
        right_sum, right_product = take(self.later(vectors), right).chunk(2, 1)
        difference = lengths[right] - lengths[left]
        longer = self.size_difference(len(_SIZES) + difference.sign() * buckets(difference.abs(), _SIZES)) / 4
        return pairs, self.swap(left_sum + right_sum + left_product * right_product + longer)

    def commas(self, parse: Parse, trees: Sequence[Sequence[int]], orders: Sequence[Sequence[int]]) -> Tensor:
        """[bunsetsu]: logits for the comma variant of each one's Shift or Reduce, given the output order."""
        return self.comma(self.dropout(self.for_commas(parse, trees, orders)[0]))[:, 0]


class _TreeReader(nn.Module):
    """Reads bunsetsu in a given order, each with its head and its subtree."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.roles = nn.Linear(width, 3 * hidden)
        self.shape = nn.Embedding(4 * (len(_SIZES) + 1), hidden)
        self.norm = nn.LayerNorm(hidden)
        self.recurrent = PackedBiLSTM(hidden, 1)

    def forward(
        self, parse: Parse, trees: Sequence[Sequence[int]], orders: Sequence[Sequence[int]]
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
        placed, head, start, opening = parse.sizes.new_tensor(rows).unbind(1)
        rank = placed.argsort()
        read = parse.sizes.cumsum(0)
        lengths = read - (read - parse.sizes)[start]
        written = parse.sizes[placed].cumsum(0)[rank]
        to_head = (written - parse.sizes)[head] - written
        from_opening = written - (read - parse.sizes)[opening]
        moved = (rank - torch.arange(len(rank), device=rank.device)).abs()
        shape = buckets(torch.stack([lengths, to_head, from_opening, moved], 1), _SIZES)
        shape = self.shape(shape + torch.arange(4, device=rank.device) * (len(_SIZES) + 1)).sum(1) / 5
        own, as_head, as_start = self.roles(parse.vectors).chunk(3, 1)
        values = self.norm(own + take(as_head, head) / 2 + take(as_start, start) / 2 + shape)
        return take(self.recurrent(take(values, placed), parse.counts), rank), lengths
