"""A move of whole siblings, and what the parse says about it."""

from math import exp, prod
from typing import NamedTuple

from ..base import Pair, SwapChances
from ..parse import Parse
from ..parser import Trait
from .constraints import Walls
from .phrases import cut_chance, ends_openly, has_trait, is_clause, leans_back, may_be_conjunct, reading_length

_LONGEST_SHORT_PHRASE = 10
_LEAST_GAIN = 6  # by how much the phrase that it passes is longer


class Move(NamedTuple):
    """The siblings in `earlier` change places with those in `later`."""

    earlier: tuple[int, ...]
    later: tuple[int, ...]

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return [(earlier, later) for earlier in self.earlier for later in self.later]

    def chance(self, swaps: SwapChances) -> float:
        """That they are whole siblings and that a writer would have them the other way round."""
        return min(swaps[pair][Pair.SWAPPED] if pair in swaps else 0.0 for pair in self.pairs)

    def cuts(self, parse: Parse) -> tuple[int, int, int]:
        return parse.starts[self.earlier[0]], self.earlier[-1] + 1, self.later[-1] + 1

    def is_free(self, walls: Walls) -> bool:
        """Whether it cuts no compound, and parts no conjuncts and no clauses that tell events in sequence."""
        parse = walls.parse
        if not all(walls.allow_swap(*(tuple(range(parse.starts[at], at + 1)) for at in pair)) for pair in self.pairs):
            return False
        if any(leans_back(parse, cut) or (cut and ends_openly(parse, cut - 1)) for cut in self.cuts(parse)):
            return False
        siblings = (*self.earlier, *self.later)
        if any(may_be_conjunct(parse, at) for at in siblings):
            return False
        if len({has_trait(parse, at, Trait.ADNOMINAL) for at in siblings}) > 1:
            return False
        return not all(any(is_clause(parse, at) for at in side) for side in self)

    def certainty(self, parse: Parse) -> float:
        """That the phrases begin and end where the parse says, and have the head that it gives them."""
        first, _, end = cuts = self.cuts(parse)
        chances = [
            *(parse.head_chances[at] for at in (*self.earlier, *self.later)),
            *(cut_chance(parse, c) for c in cuts),
        ]
        if first:
            chances.append(1 - sum(map(exp, parse.arcs[first - 1, first:end].tolist())))
        return prod(chances)


def way_to_head(parse: Parse, at: int) -> Move | None:
    """For a short phrase with no comma, the move past the last of its siblings that is much longer."""
    first, head = parse.starts[at], parse.heads[at]
    length = reading_length(parse, first, at)
    if length > _LONGEST_SHORT_PHRASE or any(map(parse.comma, range(first, at + 1))):
        return None
    later = [sibling for sibling in range(at + 1, head) if parse.heads[sibling] == head]
    while later and reading_length(parse, parse.starts[later[-1]], later[-1]) < length + _LEAST_GAIN:
        later.pop()
    return Move((at,), tuple(later)) if later else None
