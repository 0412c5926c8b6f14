"""How each mode turns the network's scores into an order and commas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp

from .analysis import Analysis
from .constraints import can_swap, can_take_comma, comma_is_idle, keeps_meaning
from .draft import Comma
from .search import best_order

MODES = ("careful", "rewrite", "commas")

# For siblings, earlier first: the logit that they should change places, and that they should and are rightly parsed.
SwapScores = Mapping[tuple[int, int], Sequence[float]]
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

    def order(self, analysis: Analysis, swaps: SwapScores) -> tuple[Sequence[int], Scores]:
        scores = {pair: logits[0] + self.swap_bias for pair, logits in swaps.items()}
        if max(scores.values(), default=0) <= 0:
            return range(len(analysis)), {}
        order = best_order(analysis.heads, {pair: score for pair, score in scores.items() if can_swap(analysis, *pair)})
        return order, _moved(order, swaps)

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
    reads_commas = True

    def order(self, analysis: Analysis, swaps: SwapScores) -> tuple[Sequence[int], Scores]:
        heads = analysis.heads
        sure = {heads[earlier] for (earlier, _), logits in swaps.items() if probability(logits[1]) >= self.min_score}
        # One sure swap shows that a head's dependents are out of order; they then get their best order.
        while sure:
            allowed = {
                pair: logits[0]
                for pair, logits in swaps.items()
                if heads[pair[0]] in sure and can_swap(analysis, *pair) and keeps_meaning(analysis, *pair)
            }
            order = best_order(heads, allowed)
            moved = _moved(order, swaps)
            confirmed = {heads[at] for at, score in moved.items() if score >= self.min_score}
            if confirmed == sure:
                return order, moved
            sure = confirmed
        return range(len(analysis)), {}

    def commas(self, analysis: Analysis, order: Sequence[int], moved: Scores, logits: Sequence[float]) -> Scores:
        changed = {}
        for at, following in zip(order, order[1:], strict=False):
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


def _moved(order: Sequence[int], swaps: SwapScores) -> Scores:
    """The siblings that changed places, each with the score of its surest swap."""
    rank = {bunsetsu: place for place, bunsetsu in enumerate(order)}
    moved: Scores = {}
    for (earlier, later), logits in swaps.items():
        if rank[earlier] > rank[later]:
            for at in (earlier, later):
                moved[at] = max(moved.get(at, 0), probability(logits[1]))
    return moved
