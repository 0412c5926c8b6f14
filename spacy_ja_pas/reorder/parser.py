"""What every network of `ja_reorder_comma` does first: encode a sentence, and find its bunsetsu and their heads."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import accumulate
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from ..nn.encoder import Encoder
from ..nn.layers import ArcScorer, Dropout, Linear, on_device, padded_groups, take
from ..nn.recurrent import PackedBiLSTM
from ..text.words import Word
from .draft import Draft
from .search import best_tree


class Trait(IntEnum):
    FIXED = 0  # a conjunct, an apposition or a bare noun on a noun
    ADNOMINAL = 1
    VERBAL = 2


@dataclass(frozen=True)
class BunsetsuBatch:
    """A batch of sentences; its bunsetsu are numbered through the batch."""

    counts: list[int]  # bunsetsu in each sentence
    sizes: Tensor  # [bunsetsu]: words in each
    vectors: Tensor  # [bunsetsu, width]
    traits: Tensor  # [bunsetsu, traits], logits
    arcs: Tensor  # [sentences, n, n]: log-probabilities, which score Reduce

    def trees(self) -> list[list[int]]:
        scores = self.arcs.detach().cpu().numpy()
        return [best_tree(table[:count, :count]) for table, count in zip(scores, self.counts, strict=True)]

    def select(self, sentences: Sequence[int]) -> "BunsetsuBatch":
        """A batch of these sentences, which may repeat."""
        firsts = list(accumulate(self.counts, initial=0))
        rows = self.sizes.new_tensor([row for at in sentences for row in range(firsts[at], firsts[at + 1])])
        sizes, vectors, traits = (take(values, rows) for values in (self.sizes, self.vectors, self.traits))
        return BunsetsuBatch([self.counts[at] for at in sentences], sizes, vectors, traits, self.arcs[list(sentences)])


class Parser(nn.Module):
    def __init__(self, encoder: Encoder, hidden: int, phrase_depth: int = 1) -> None:
        super().__init__()
        width = encoder.width
        self.encoder = encoder
        self.dropout = Dropout()
        self.boundary = Linear(width, 1)
        self.bunsetsu = nn.Sequential(Linear(3 * width, width), nn.LayerNorm(width))
        self.between_bunsetsu = PackedBiLSTM(width, phrase_depth)
        self.traits = Linear(width, len(Trait))
        self.arc_scorer = ArcScorer(width, hidden)

    def prepare(self, sentences: Sequence[Sequence[Word]], marks: Sequence[bool]) -> tuple[Any, ...]:
        return self.encoder.prepare(sentences, numpy.array(marks, numpy.float32))

    def encode(self, sentences: Sequence[Sequence[Word]], marks: Sequence[bool]) -> tuple[Tensor, Tensor]:
        """Each word's vector, and the logit of its starting a bunsetsu."""
        return self.encode_inputs(self.prepare(sentences, marks))

    def encode_inputs(self, inputs: tuple[Any, ...]) -> tuple[Tensor, Tensor]:
        words = self.dropout(self.encoder(*on_device(inputs, self.boundary.weight.device)))
        return words, self.boundary(words)[:, 0]

    def bunsetsu_starts(self, drafts: Sequence[Draft], boundaries: Tensor) -> list[bool]:
        """For each word, from the logits that `encode` gives."""
        return (boundaries > 0).tolist()

    def parse(self, words: Tensor, sizes: Sequence[Sequence[int]]) -> BunsetsuBatch:
        """`sizes`: for each sentence, the number of words in each bunsetsu."""
        counts = [len(sentence) for sentence in sizes]
        size = torch.tensor([size for sentence in sizes for size in sentence], device=words.device)
        ends = size.cumsum(0)
        totals = words.new_zeros(len(size), words.shape[1]).index_add(0, torch.repeat_interleave(size), words)
        joined = torch.cat([take(words, ends - size), take(words, ends - 1), totals / size[:, None]], 1)
        vectors = self.dropout(self.between_bunsetsu(self.bunsetsu(joined), counts))
        index, mask = padded_groups(size.new_tensor(counts))
        allowed = mask[:, None, :].expand(-1, mask.shape[1], -1).triu(1)
        return BunsetsuBatch(counts, size, vectors, self.traits(vectors), self.arc_scorer(vectors, index, allowed))
