"""How each mode turns the network's scores into an order and commas."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp, log

from ..base import Pair, SwapChances
from ..draft import Comma
from ..parse import Parse
from ..search import Swaps, best_order
from .constraints import can_swap, can_take_comma
from .meaning import comma_is_idle, comma_may_split_a_noun, is_stranded, keeps_meaning, needs_comma

Scores = dict[int, float]  # for each bunsetsu that a mode changes, how sure it is


def probability(logit: float) -> float:
    return 1 / (1 + exp(min(-logit, 50)))


@dataclass(frozen=True)
class Rewrite:
    """The best order and commas, however unsure."""

    swap_bias: float
    comma_bias: float
    reads_commas = False
    moves = True

    def order(self, parse: Parse, swaps: SwapChances) -> tuple[Sequence[int], Scores]:
        scores = {
            pair: _log_odds(chances[Pair.SWAPPED] + chances[Pair.SWAPPED_MISPARSED]) + self.swap_bias
            for pair, chances in swaps.items()
        }
        if max(scores.values(), default=0) <= 0:
            return range(len(parse)), {}
        order = best_order(parse.heads, {pair: score for pair, score in scores.items() if can_swap(parse, *pair)})
        return order, _moved(order, {pair: chances[Pair.SWAPPED] for pair, chances in swaps.items()})

    def commas(self, parse: Parse, order: Sequence[int], moved: Scores, logits: Sequence[float]) -> Scores:
        changed = {}
        for at, logit in enumerate(logits):
            has_comma = bool(parse.comma(at))
            if (logit + self.comma_bias > 0) != has_comma and can_take_comma(parse, at):
                changed[at] = probability(-logit if has_comma else logit)
        return changed


@dataclass(frozen=True)
class Careful:
    """Only changes that are safe and score at least `min_score`."""

    min_score: float
    moves: bool
    # Real text lacks a comma far less often than the training mix, in which half have none.
    missing_comma_bias: float = -0.7
    swap_margin: float = 0.6
    stranded_bias: float = 3.0
    reads_commas = True

    def order(self, parse: Parse, swaps: SwapChances) -> tuple[Sequence[int], Scores]:
        scores = {pair: self._improves(parse, *pair, chances) for pair, chances in swaps.items()}
        if max(scores.values(), default=0) >= self.min_score:
            allowed = {p: s for p, s in scores.items() if can_swap(parse, *p) and keeps_meaning(parse, *p, s)}
            order = best_order(parse.heads, {pair: _log_odds(s) - self.swap_margin for pair, s in allowed.items()})
            moved = _moved(order, allowed)
            # One sure swap shows that the sentence is out of order; it then gets its best order.
            if moved and (surest := max(moved.values())) >= self.min_score:
                return order, dict.fromkeys(moved, surest)
        return range(len(parse)), {}

    def _improves(self, parse: Parse, earlier: int, later: int, chances: Sequence[float]) -> float:
        """The chance that swapping the two is right, against the chance that the author's order is."""
        kept = chances[Pair.KEPT] + chances[Pair.KEPT_MISPARSED]
        score = chances[Pair.SWAPPED] / (chances[Pair.SWAPPED] + kept + 1e-6)
        if kept < 0.9 and is_stranded(parse, earlier, later):
            # Authors do write this, so the network half expects it; it reads badly all the same.
            # The move is safe if both have this head, whatever the parse of the clause between them.
            # `keeps_meaning` catches a share of the cases in which the short one has not.
            is_safe = (1 - 0.6 * (1 - parse.head_chances[earlier])) * parse.head_chances[later]
            return max(score, is_safe * probability(self.stranded_bias - _log_odds(kept)))
        return score

    def commas(self, parse: Parse, order: Sequence[int], moved: Scores, logits: Sequence[float]) -> Scores:
        changed = {}
        for at, following in pairwise(order):
            logit, certainty = logits[at], parse.head_chances[at]
            if parse.comma(at) is Comma.FREE:
                score = probability(-logit) * certainty
                wanted = (score >= self.min_score or at in moved) and comma_is_idle(parse, at, following)
            else:
                score = probability(logit + self.missing_comma_bias) * certainty
                sets_off_move = at in moved and (logit > 0 or needs_comma(parse, at, following))
                is_missing = score >= self.min_score and not comma_may_split_a_noun(parse, at)
                wanted = (is_missing or sets_off_move) and following != parse.heads[at]
            if wanted and can_take_comma(parse, at):
                changed[at] = score
        return changed


def _log_odds(chance: float) -> float:
    return log((chance + 1e-6) / (1 - chance + 1e-6))


def _moved(order: Sequence[int], scores: Swaps) -> Scores:
    """The siblings that changed places, each with the score of its surest swap."""
    rank = {bunsetsu: place for place, bunsetsu in enumerate(order)}
    moved: Scores = {}
    for (earlier, later), score in scores.items():
        if rank[earlier] > rank[later]:
            for at in (earlier, later):
                moved[at] = max(moved.get(at, 0), score)
    return moved
