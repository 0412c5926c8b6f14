"""How each mode turns the network's scores into the Swaps that the search may take, and into commas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..base import Pair, SwapChances
from ..parse import Parse
from ..search import Swaps
from .commas import comma_verdicts, usual_comma
from .constraints import Walls, can_take_comma
from .hints import likely_moves, usual_order
from .moves import Move
from .order import is_only_offered, sure_moves
from .verdicts import Verdict, log_odds

# Against a Reduce's log-probability. Chosen on dev: with more, the search misparses a sentence in order to reorder it.
SWAP_WEIGHT = 0.2


class Licence(NamedTuple):
    swaps: Swaps
    explain: Callable[[Parse, tuple[int, int]], Verdict]  # two siblings' having changed places


@dataclass(frozen=True)
class Rewrite:
    """The best order and commas, however unsure."""

    swap_bias: float
    comma_bias: float
    moves: bool
    reads_commas = False

    def licence(self, walls: Walls, swaps: SwapChances) -> Licence:
        scores = {
            pair: SWAP_WEIGHT * (log_odds(chances[Pair.SWAPPED] + chances[Pair.SWAPPED_MISPARSED]) + self.swap_bias)
            for pair, chances in swaps.items()
        }
        return Licence(scores, lambda parse, pair: usual_order(parse, *pair, swaps[pair][Pair.SWAPPED]))

    def commas(self, parse: Parse, order: Sequence[int], logits: Sequence[float]) -> dict[int, Verdict]:
        return {
            at: usual_comma(parse, at, logit)
            for at, logit in enumerate(logits)
            if (logit + self.comma_bias > 0) != bool(parse.comma(at)) and can_take_comma(parse, at)
        }

    def hints(self, walls: Walls, swaps: SwapChances) -> list[tuple[Move, Verdict]]:
        return []


@dataclass(frozen=True)
class Careful:
    """Only what a named rule finds, with a score of at least `min_score`."""

    min_score: float
    moves: bool
    reads_commas = True

    def licence(self, walls: Walls, swaps: SwapChances) -> Licence:
        # One move under each head, since each was judged with its siblings where they are.
        surest = {
            walls.parse.heads[move.earlier[0]]: (move, verdict)
            for move, verdict in sorted(sure_moves(walls, swaps), key=lambda found: found[1].score)
            if verdict.score >= self.min_score and not is_only_offered(walls.parse, move, verdict)
        }
        verdicts = {pair: verdict for move, verdict in surest.values() for pair in move.pairs}
        return Licence(dict.fromkeys(verdicts, 1.0), lambda parse, pair: verdicts[pair])

    def commas(self, parse: Parse, order: Sequence[int], logits: Sequence[float]) -> dict[int, Verdict]:
        return {at: verdict for at, verdict in comma_verdicts(parse, order, logits) if verdict.score >= self.min_score}

    def hints(self, walls: Walls, swaps: SwapChances) -> list[tuple[Move, Verdict]]:
        sure = (found for found in sure_moves(walls, swaps) if is_only_offered(walls.parse, *found))
        return likely_moves(walls, swaps, {move: verdict for move, verdict in sure if verdict.score >= self.min_score})


Policy = Careful | Rewrite
