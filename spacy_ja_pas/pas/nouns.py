"""The part of the default network that links a noun to an earlier mention of it, and to what it belongs to."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import nn

from ..nn.layers import IMPOSSIBLE, Linear, on_device, projection, take
from ..results.relations import COREFERENCE, NOUN_RELATIONS
from .base import FIRST_NODE, EncodedBatch, EncodedSentence, Links
from .pairs import answer_table, no_links, pair_states
from .spellings import IS_INFLECTED, spellings_at, word_codes
from .windows import NEARNESSES, PATHS, Windows

_HIDDEN = 96
# Which of `spellings_at` are compared: each with its like, then the last word with the first and with the one before.
_OWN, _THEIRS = [0, 1, 2, 3, 4, 0, 1, 0, 2], [0, 1, 2, 3, 4, 1, 0, 2, 0]


class NounLinker(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.noun = projection(width, 2 * _HIDDEN)
        self.noun_terms = Linear(2 * _HIDDEN, 2 * _HIDDEN)
        self.candidate_terms = Linear(width, 2 * _HIDDEN)
        self.features = Linear(PATHS + NEARNESSES + len(_OWN), _HIDDEN, bias=False)
        self.nodes = Linear(_HIDDEN, len(NOUN_RELATIONS))
        self.others = Linear(2 * _HIDDEN, FIRST_NODE * len(NOUN_RELATIONS))
        self.topic = Linear(2 * _HIDDEN, len(NOUN_RELATIONS))

    def forward(self, batch: EncodedBatch, buffer: Sequence[EncodedSentence], visible: Sequence[int]) -> Links:
        memory, heads = (
            torch.cat([*(encoded.vectors for encoded in buffer), batch.vectors]),
            batch.is_node.nonzero()[:, 0],
        )
        is_noun = batch.codes[heads, IS_INFLECTED] == 0
        windows = Windows([len(encoded.vectors) for encoded in buffer], batch.counts, is_noun, visible)
        if not len(windows.predicates):
            return no_links(windows, memory, len(NOUN_RELATIONS))
        spellings = spellings_at(batch.codes, heads)
        if buffer:
            spellings = torch.cat([_buffered_spellings(buffer, heads.device), spellings])
        asking = windows.predicates[windows.pair_rows]
        matches = take(spellings[:, _OWN], asking) == take(spellings[:, _THEIRS], windows.pair_nodes)
        features = torch.cat([windows.positions(batch.paths), 3 * matches], 1)

        nouns = self.noun(take(memory, windows.predicates))
        terms = self.noun_terms(nouns), self.candidate_terms(memory)
        scores = self.nodes(pair_states(*terms, windows, features, self.features.weight))
        scores[:, NOUN_RELATIONS.index(COREFERENCE)] += IMPOSSIBLE * (windows.pair_nodes > asking)
        table = answer_table(self.others(nouns), scores, windows)
        return Links(windows.predicates, windows.starts[windows.home], [table], self.topic(nouns))


def _buffered_spellings(buffer: Sequence[EncodedSentence], device: torch.device) -> torch.Tensor:
    sentences = [encoded.sentence for encoded in buffer]
    firsts = accumulate(map(len, sentences), initial=0)
    heads = [first + head for encoded, first in zip(buffer, firsts, strict=False) for head in encoded.heads]
    return spellings_at(on_device(word_codes(sentences), device), torch.tensor(heads, device=device))
