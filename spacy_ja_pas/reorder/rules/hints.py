"""Moves that are worth a writer's look, but not sure enough to make."""

from collections.abc import Iterator

from ..base import Pair, SwapChances
from ..parse import Parse
from .constraints import Walls
from .moves import Move, way_to_head
from .phrases import is_adverb, particle_of
from .verdicts import Verdict, quote

_LEAST_CERTAINTY = 0.4
_LEAST_RIVAL = 0.2  # the chance of a second head that makes a modifier ambiguous
_LEAST_SCORES = {"ambiguous-modifier": 0.3, "topic-first": 0.5, "adverb-near-verb": 0.33, "usual-order": 0.77}
_LEAST_CHANCE = min(_LEAST_SCORES.values())
_MOST_HINTS = 2  # in a sentence


def likely_moves(walls: Walls, swaps: SwapChances, named: dict[Move, Verdict]) -> list[tuple[Move, Verdict]]:
    """`named` are those that another rule has already found."""
    parse, found = walls.parse, list(named.items())
    for move in (move for move in _moves(parse, swaps) if move not in named):
        if (chance := move.chance(swaps)) >= _LEAST_CHANCE and move.certainty(parse) >= _LEAST_CERTAINTY:
            verdict = _verdict(parse, move, chance)
            if chance >= _LEAST_SCORES[verdict.rule] and move.is_free(walls):
                found.append((move, verdict))
    return sorted(found, key=lambda hint: -hint[1].score)[:_MOST_HINTS]


def _moves(parse: Parse, swaps: SwapChances) -> Iterator[Move]:
    """One phrase put behind, or ahead of, one or more of its siblings."""
    for (earlier, later), chances in swaps.items():
        if chances[Pair.SWAPPED] >= _LEAST_CHANCE and (head := parse.heads[earlier]) == parse.heads[later]:
            between = [at for at in range(earlier + 1, later) if parse.heads[at] == head]
            yield Move((earlier,), (*between, later))
            if between:
                yield Move((earlier, *between), (later,))


def _verdict(parse: Parse, move: Move, chance: float) -> Verdict:
    first, last = move.earlier[0], move.later[-1]
    own, other, head = quote(parse, first), quote(parse, last), quote(parse, parse.heads[first])
    rival = first + 1 + int(parse.arcs[first, first + 1 : last + 1].argmax())
    if parse.chance_of(first, rival) >= _LEAST_RIVAL and move == way_to_head(parse, first):
        reason = f"{own}は{quote(parse, rival)}にも{head}にも係ると読めます。{head}に係るなら、近くに置くと紛れません。"
        return Verdict("ambiguous-modifier", chance, reason)
    if len(move.later) == 1 and particle_of(parse, last) == "は":
        return Verdict("topic-first", chance, f"{other}が主題なら、{own}より前に置くと何の話かが先に分かります。")
    if len(move.earlier) == 1 and is_adverb(parse, first):
        return Verdict("adverb-near-verb", chance, f"{own}が{head}に係るなら、その近くに置けます。")
    return usual_order(parse, first, last, chance)


def usual_order(parse: Parse, earlier: int, later: int, chance: float) -> Verdict:
    reason = f"{quote(parse, earlier)}を{quote(parse, later)}の後に置く語順のほうが普通かもしれません。"
    return Verdict("usual-order", chance, reason)
