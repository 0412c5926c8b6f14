"""Parse a batch of drafts into bunsetsu trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, islice, pairwise
from math import exp

import numpy

from ..text.words import Word
from .draft import Comma, Draft
from .parser import BunsetsuBatch, Parser
from .search import subtree_starts


@dataclass(slots=True)
class Parse:
    """One parsed sentence. Every list has an entry for each bunsetsu."""

    draft: Draft
    bounds: list[tuple[int, int]]  # its words
    heads: list[int]
    arcs: numpy.ndarray  # [dependent, head]: log-probabilities
    traits: list[list[float]]  # the probability of each Trait
    openings: numpy.ndarray  # for each word, the probability that it starts a bunsetsu
    head_chances: list[float] = field(init=False)
    starts: list[int] = field(init=False)  # the first bunsetsu of its subtree

    def __post_init__(self) -> None:
        self.head_chances = [*(self.chance_of(*arc) for arc in enumerate(self.heads[:-1])), 1.0]
        self.starts = subtree_starts(self.heads)

    def __len__(self) -> int:
        return len(self.heads)

    def chance_of(self, dependent: int, head: int) -> float:
        return exp(self.arcs.item(dependent, head))

    def words(self, at: int) -> list[Word]:
        return self.draft.words[slice(*self.bounds[at])]

    def last_word(self, at: int) -> Word:
        return self.draft.words[self.bounds[at][1] - 1]

    def comma(self, at: int) -> Comma:
        return self.draft.commas[self.bounds[at][1] - 1]

    def start(self, at: int) -> int:
        return self.draft.starts[self.bounds[at][0]]

    def end(self, at: int) -> int:
        """Before a free comma."""
        return self.draft.ends[self.bounds[at][1] - 1]

    def end_with_comma(self, at: int) -> int:
        return self.end(at) + (self.comma(at) is Comma.FREE)

    def gap_after(self, at: int) -> str:
        return self.draft.gap_after(self.bounds[at][1] - 1)

    def text(self, at: int) -> str:
        return self.draft.sentence.source[self.start(at) : self.end(at)]


def parse_drafts(
    network: Parser, drafts: Sequence[Draft], *, read_commas: bool, given_starts: Sequence[bool] = ()
) -> tuple[BunsetsuBatch, list[Parse]]:
    """`given_starts`, if any, says for each word whether it starts a bunsetsu."""
    shown = Comma.FREE if read_commas else Comma.PINNED
    marks = [comma >= shown for draft in drafts for comma in draft.commas]
    words, boundaries = network.encode([draft.words for draft in drafts], marks)
    is_start = iter(given_starts or network.bunsetsu_starts(drafts, boundaries))
    bounds = [list(_bunsetsu(draft, list(islice(is_start, len(draft))))) for draft in drafts]
    batch = network.parse(words, [[end - start for start, end in sentence] for sentence in bounds])
    traits = iter(batch.traits.sigmoid().tolist())
    openings, ends = boundaries.sigmoid().cpu().numpy(), accumulate(map(len, drafts))
    parses = []
    for draft, end, own, heads, arcs in zip(drafts, ends, bounds, batch.trees(), batch.arcs.cpu().numpy(), strict=True):
        # A copy, or every parse would keep its batch's padded table.
        table, own_openings = arcs[: len(own), : len(own)].copy(), openings[end - len(draft) : end]
        parses.append(Parse(draft, own, heads, table, list(islice(traits, len(own))), own_openings))
    return batch, parses


def _bunsetsu(draft: Draft, is_start: list[bool]) -> Iterator[tuple[int, int]]:
    cuts = (
        at
        for at in range(1, len(draft))
        if draft.commas[at - 1] is Comma.FREE or (is_start[at] and draft.may_start_bunsetsu(at))
    )
    return pairwise((0, *cuts, len(draft)))
