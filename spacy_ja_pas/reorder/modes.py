"""How each mode turns the network's scores into an order and commas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp, log

from .analysis import Analysis
from .constraints import can_swap, can_take_comma, comma_is_idle, is_stranded, keeps_meaning
from .draft import Comma
from .network import Pair
from .search import Swaps, best_order

MODES = ("careful", "rewrite", "commas")

SwapChances = Mapping[tuple[int, int], Sequence[float]]  # for siblings, earlier first: the chance of each Pair class
Scores = dict[int, float]  # for each bunsetsu that a mode changes, how sure it is


def probability(logit: float) -> float:
    return 1 / (1 + exp(min(-logit, 50)))


@dataclass(frozen=True)
class Rewrite:
    """The best order and commas, however unsure."""

    # Chosen on dev. A text sent for rewriting is more often out of order, and short of commas, than the training mix.
    swap_bias: float = 0.3
    comma_bias: float = 0.4
    reads_commas = False
    moves = True

    def order(self, analysis: Analysis, swaps: SwapChances) -> tuple[Sequence[int], Scores]:
        scores = {pair: _log_odds(_swapped(chances)) + self.swap_bias for pair, chances in swaps.items()}
        if max(scores.values(), default=0) <= 0:
            return range(len(analysis)), {}
        order = best_order(analysis.heads, {pair: score for pair, score in scores.items() if can_swap(analysis, *pair)})
        return order, _moved(order, {pair: chances[Pair.SWAPPED] for pair, chances in swaps.items()})

    def commas(self, analysis: Analysis, order: Sequence[int], moved: Scores, logits: Sequence[float]) -> Scores:
        changed = {}
        for at, logit in enumerate(logits):
            has_comma = bool(analysis.comma(at))
            if (logit + self.comma_bias > 0) != has_comma and can_take_comma(analysis, at):
                changed[at] = probability(-logit if has_comma else logit)
        return changed


@dataclass(frozen=True)
class Careful:
    """Only changes that are safe and score at least `min_score`."""

    min_score: float
    moves: bool
    # Real text lacks a comma far less often than the training mix, in which half have none.
    missing_comma_bias: float = -2.0
    stranded_bias: float = 2.5
    reads_commas = True

    def order(self, analysis: Analysis, swaps: SwapChances) -> tuple[Sequence[int], Scores]:
        heads = analysis.heads
        scores = {pair: self._improves(analysis, *pair, chances) for pair, chances in swaps.items()}
        sure = {heads[earlier] for (earlier, _), score in scores.items() if score >= self.min_score}
        # One sure swap shows that a head's dependents are out of order; they then get their best order.
        while sure:
            allowed = {
                pair: _log_odds(max(score, _swapped(swaps[pair])))
                for pair, score in scores.items()
                if heads[pair[0]] in sure and can_swap(analysis, *pair) and keeps_meaning(analysis, *pair)
            }
            order = best_order(heads, allowed)
            moved = _moved(order, scores)
            confirmed = {heads[at] for at, score in moved.items() if score >= self.min_score}
            if confirmed == sure:
                return order, moved
            sure = confirmed
        return range(len(analysis)), {}

    def _improves(self, analysis: Analysis, earlier: int, later: int, chances: Sequence[float]) -> float:
        """The chance that the two are rightly parsed and read better the other way round."""
        score, swapped = chances[Pair.SWAPPED], _swapped(chances)
        if swapped > 0.1 and is_stranded(analysis, earlier, later):
            # Authors do write this, so the network half expects it; it reads badly all the same.
            # The move is safe if both have this head, whatever the parse of the clause between them.
            is_safe = analysis.head_chances[earlier] * analysis.head_chances[later]
            return max(score, is_safe * probability(_log_odds(swapped) + self.stranded_bias))
        return score

    def commas(self, analysis: Analysis, order: Sequence[int], moved: Scores, logits: Sequence[float]) -> Scores:
        changed = {}
        for at, following in pairwise(order):
            logit, certainty = logits[at], analysis.head_chances[at]
            if analysis.comma(at) is Comma.FREE:
                score = probability(-logit) * certainty
                wanted = (score >= self.min_score or at in moved) and comma_is_idle(analysis, at, following)
            else:
                score = probability(logit + self.missing_comma_bias) * certainty
                wanted = (score >= self.min_score or (at in moved and logit > 0)) and following != analysis.heads[at]
            if wanted and can_take_comma(analysis, at):
                changed[at] = score
        return changed


def _swapped(chances: Sequence[float]) -> float:
    return chances[Pair.SWAPPED] + chances[Pair.SWAPPED_MISPARSED]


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
