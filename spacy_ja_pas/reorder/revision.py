"""Decide on each sentence of a batch: its winning derivation, the edits read from that, and its hints."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import log
from typing import NamedTuple

from ..text.edits import Edit
from .base import ActionScores, SwapChances
from .draft import Comma
from .parse import Parse
from .rules.constraints import Walls, is_editable
from .rules.edits import edits_of
from .rules.moves import Move
from .rules.policies import Licence, Policy
from .rules.verdicts import Verdict, probability
from .search import Hypothesis, best_derivations
from .transitions import State

COMMA_WEIGHT = 0.05  # against a Reduce's log-probability


class Revision(NamedTuple):
    parse: Parse
    order: Sequence[int]
    edits: Sequence[Edit] = ()
    hints: Sequence[Edit] = ()


class _Search(NamedTuple):
    walls: Walls
    licence: Licence
    hypotheses: list[Hypothesis]


def revisions_of(scores: ActionScores, styles: Iterable[str], policy: Policy) -> Iterator[Revision]:
    """`styles` has each sentence's kind of comma."""
    searches = {
        at: _search(parse, swaps, policy)
        for at, (parse, swaps) in enumerate(zip(scores.parses, scores.swaps, strict=True))
        if is_editable(parse)
    }
    finished = [(at, hypothesis.state) for at, search in searches.items() for hypothesis in search.hypotheses]
    logits = iter(scores.commas(*zip(*finished, strict=True)) if finished else ())
    for at, (parse, swaps, style) in enumerate(zip(scores.parses, scores.swaps, styles, strict=True)):
        if search := searches.get(at):
            scored = [(hypothesis, list(islice(logits, len(parse)))) for hypothesis in search.hypotheses]
            winner, commas = max(scored, key=_with_commas) if len(scored) > 1 else scored[0]
            revision = _revision(parse, winner.state, commas, search.licence, policy, style)
            moves = policy.hints(search.walls, swaps) if winner.state.order == tuple(range(len(parse))) else []
            yield revision._replace(hints=[hint for found in moves for hint in _hinted(parse, *found, style)])
        else:
            yield Revision(parse, range(len(parse)))


def _search(parse: Parse, swaps: SwapChances, policy: Policy) -> _Search:
    walls = Walls(parse)
    licence = policy.licence(walls, swaps if policy.moves else {})
    return _Search(walls, licence, best_derivations(parse.arcs, parse.heads, licence.swaps, walls.allow_swap))


def _with_commas(scored: tuple[Hypothesis, list[float]]) -> float:
    """Its score once each Shift or Reduce is the likelier of its two variants."""
    hypothesis, logits = scored
    return hypothesis.score + COMMA_WEIGHT * sum(log(probability(abs(logit))) for logit in logits)


def _revision(
    parse: Parse, state: State, logits: list[float], licence: Licence, policy: Policy, style: str
) -> Revision:
    if (heads := state.heads) != parse.heads:
        parse = replace(parse, heads=heads)
    place = {at: place for place, at in enumerate(state.order)}
    moved = {
        earlier: licence.explain(parse, (earlier, later))
        for earlier, later in licence.swaps
        if place[earlier] > place[later] and heads[earlier] == heads[later]
    }
    punctuated = policy.commas(parse, state.order, logits)
    if not moved and not punctuated:
        return Revision(parse, state.order)
    state = state._replace(commas=_free_commas(parse).symmetric_difference(punctuated))
    return Revision(parse, state.order, list(edits_of(parse, state, moved, punctuated, style)))


def _hinted(parse: Parse, move: Move, verdict: Verdict, style: str) -> Iterator[Edit]:
    first, middle, end = move.cuts(parse)
    order = (*range(first), *range(middle, end), *range(first, middle), *range(end, len(parse)))
    # A phrase that comes to stand right before its head no longer needs the comma that set it off.
    commas = _free_commas(parse) - {middle - 1} if end == parse.heads[middle - 1] else _free_commas(parse)
    state = State.unmoved(parse.heads)._replace(queued=order, commas=commas)
    return edits_of(parse, state, {middle - 1: verdict}, {}, style)


def _free_commas(parse: Parse) -> frozenset[int]:
    return frozenset(at for at in range(len(parse)) if parse.comma(at) is Comma.FREE)
