"""Parse a batch of drafts into bunsetsu trees."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice, pairwise
from math import exp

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
    head_chances: list[float]
    traits: list[list[float]]  # the probability of each Trait
    starts: list[int] = field(init=False)  # the first bunsetsu of its subtree

    def __post_init__(self) -> None:
        self.starts = subtree_starts(self.heads)

    def __len__(self) -> int:
        return len(self.heads)

    def words(self, at: int) -> list[Word]:
        return self.draft.words[slice(*self.bounds[at])]

    def subtree_words(self, at: int) -> list[Word]:
        return self.draft.words[self.bounds[self.starts[at]][0] : self.bounds[at][1]]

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
    parses = []
    for draft, own, heads, arcs in zip(drafts, bounds, batch.trees(), batch.arcs.cpu().numpy(), strict=True):
        chances = [*(exp(arcs[dependent, head]) for dependent, head in enumerate(heads[:-1])), 1.0]
        parses.append(Parse(draft, own, heads, chances, list(islice(traits, len(own)))))
    return batch, parses


def _bunsetsu(draft: Draft, is_start: list[bool]) -> Iterator[tuple[int, int]]:
    cuts = (
        at
        for at in range(1, len(draft))
        if draft.commas[at - 1] is Comma.FREE or (is_start[at] and draft.may_start_bunsetsu(at))
    )
    return pairwise((0, *cuts, len(draft)))
