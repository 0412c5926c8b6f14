"""The part of the default network that links a noun to an earlier mention of it, and to what it belongs to."""

from collections.abc import Sequence

import torch
from torch import nn

from ..nn.layers import IMPOSSIBLE, projection, take
from ..results.relations import COREFERENCE, NOUN_RELATIONS
from ..text.words import Word
from .base import FIRST_NODE, EncodedBatch, EncodedSentence, Links
from .pairs import answer_table, no_links, pair_states
from .windows import NEARNESSES, PATHS, Windows

_HIDDEN = 96
_LONGEST_COMPOUND = 5
# Which of `_spellings` are compared: each with its like, then the last word with the first and with the one before.
_OWN, _THEIRS = [0, 1, 2, 3, 4, 0, 1, 0, 2], [0, 1, 2, 3, 4, 1, 0, 2, 0]


class NounLinker(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.noun = projection(width, 2 * _HIDDEN)
        self.noun_terms = nn.Linear(2 * _HIDDEN, 2 * _HIDDEN)
        self.candidate_terms = nn.Linear(width, 2 * _HIDDEN)
        self.features = nn.Linear(PATHS + NEARNESSES + len(_OWN), _HIDDEN, bias=False)
        self.nodes = nn.Linear(_HIDDEN, len(NOUN_RELATIONS))
        self.others = nn.Linear(2 * _HIDDEN, FIRST_NODE * len(NOUN_RELATIONS))
        self.topic = nn.Linear(2 * _HIDDEN, len(NOUN_RELATIONS))

    def forward(self, batch: EncodedBatch, buffer: Sequence[EncodedSentence], visible: Sequence[int]) -> Links:
        memory, tensor = torch.cat([*(encoded.vectors for encoded in buffer), batch.vectors]), batch.counts.new_tensor
        is_noun = tensor([not encoded.sentence.words[at].form for encoded in batch.encoded for at in encoded.heads])
        windows = Windows([len(encoded.vectors) for encoded in buffer], batch.counts, is_noun, visible)
        if not len(windows.predicates):
            return no_links(windows, memory, len(NOUN_RELATIONS))
        numbers: dict[str, int] = {}
        nodes = (
            _spellings(encoded.sentence.words, at) for encoded in (*buffer, *batch.encoded) for at in encoded.heads
        )
        spellings = tensor([[numbers.setdefault(text, len(numbers)) for text in node] for node in nodes])
        asking = windows.predicates[windows.pair_rows]
        matches = take(spellings[:, _OWN], asking) == take(spellings[:, _THEIRS], windows.pair_nodes)
        features = torch.cat([windows.positions(batch.paths), 3 * matches], 1)

        nouns = self.noun(take(memory, windows.predicates))
        terms = self.noun_terms(nouns), self.candidate_terms(memory)
        scores = self.nodes(pair_states(*terms, windows, features, self.features.weight))
        scores[:, NOUN_RELATIONS.index(COREFERENCE)] += IMPOSSIBLE * (windows.pair_nodes > asking)
        table = answer_table(self.others(nouns), scores, windows)
        return Links(windows.predicates, windows.starts[windows.home], [table], self.topic(nouns))


def _spellings(words: Sequence[Word], head: int) -> tuple[str, ...]:
    """A compound's last word, its first, the one before the last, its last character, and all of it."""
    first = head
    while first > max(0, head - _LONGEST_COMPOUND) and words[first - 1].is_nominal:
        first -= 1
    whole = "".join([word.text for word in words[first : head + 1]])
    return words[head].norm, words[first].norm, words[max(first, head - 1)].norm, whole[-1], whole
