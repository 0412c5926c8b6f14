"""The moves that the default mode makes: each mends a measurable defect, on a parse that is nearly certain."""

import re
from collections.abc import Iterator
from math import exp, prod
from typing import NamedTuple

from ..base import Pair, SwapChances
from ..parse import Parse
from ..parser import Trait
from .constraints import Walls
from .findings import Finding, log_odds, probability, quote
from .phrases import (
    cut_chance,
    ends_openly,
    has_trait,
    is_adverb,
    is_clause,
    is_predicate,
    is_time,
    leans_back,
    particle_of,
    reading_length,
)

_LONGEST_SHORT_PHRASE = 10
_LEAST_GAIN = 6  # by how much the phrase that it passes is longer
_LEAST_CERTAINTY = 0.8
_NEAR = 2  # a phrase reads as part of a clause whose predicate is this many bunsetsu on, whatever the parse says
# Added to the network's log-odds, so that the default `min_score` is the threshold that was chosen on dev and prose.
_ADVERB_BIAS = 2.2
_NESTED_BIAS = 2.5
_AGAINST_CASE_ORDER_BIAS = 1.2
_IN_CASE_ORDER_BIAS = -0.4
_CASE_ORDER = {"は": 0, "が": 1, "に": 1, "へ": 1, "を": 3, "と": 4}  # any other phrase comes at 2
_SUBJECT = re.compile("(?<![にで])は$|[もが]$")
# These may modify the very next phrase: 特に北部, ほぼ全員.
_FOCUSING = set(
    "特に 主に 単に 唯 略 殆ど より もっと 最も 可成 少なくとも 共に 稍 極 凡そ 正に 丁度 更に 一番".split()
)
# These tie a sentence to its neighbours, which is a good reason to stand early.
_POINTING = set("此れ 其れ 此の 其の 此処 其処 此方 以下 以上 上記 下記 次".split())
# A clause before one of these nouns is adverbial, and shares its arguments as freely as one before ので does.
_CLAUSE_NOUNS = set("場合 時 際 後 前 為 上 度 間 内 頃 形 結果 所 限り 侭 途中 時点 状態".split())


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
        if any(parse.traits[at][Trait.FIXED] > 0.3 for at in siblings):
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


def sure_moves(walls: Walls, swaps: SwapChances) -> Iterator[tuple[Move, Finding]]:
    parse = walls.parse
    for at in sorted({earlier for (earlier, _), chances in swaps.items() if chances[Pair.SWAPPED] > 0.1}):
        move = way_to_head(parse, at)
        if move and move.is_free(walls) and move.certainty(parse) >= _LEAST_CERTAINTY and _stays_in_clause(parse, move):
            rule = _far_adverb if is_adverb(parse, at) else _far_argument
            if finding := rule(parse, move, log_odds(move.chance(swaps))):
                yield move, finding


def way_to_head(parse: Parse, at: int) -> Move | None:
    """For a short phrase with no comma, the move past the last of its siblings that is much longer."""
    first, head = parse.starts[at], parse.heads[at]
    length = reading_length(parse, first, at)
    if length > _LONGEST_SHORT_PHRASE or any(map(parse.comma, range(first, at + 1))):
        return None
    if any(parse.words(part)[0].norm in _POINTING for part in range(first, at + 1)):
        return None
    later = [sibling for sibling in range(at + 1, head) if parse.heads[sibling] == head]
    while later and reading_length(parse, parse.starts[later[-1]], later[-1]) < length + _LEAST_GAIN:
        later.pop()
    return Move((at,), tuple(later)) if later else None


def _stays_in_clause(parse: Parse, move: Move) -> bool:
    """The parser is sure too often where a phrase also belongs to a clause that follows it: 本を買って読む."""
    (at,), last = move.earlier, move.later[-1]
    head = parse.heads[at]
    if parse.comma(last) or not (is_predicate(parse, head) or head == len(parse) - 1):
        return False
    rivals = _rivals(parse, move)
    if any(is_clause(parse, other) for other in (*move.later, *rivals)):
        return False
    return not rivals or rivals[0] > at + _NEAR or _twin(parse, at, rivals[0]) is not None


def _far_adverb(parse: Parse, move: Move, logit: float) -> Finding | None:
    (at,), last = move.earlier, move.later[-1]
    if any(word.norm in _FOCUSING for word in parse.words(at)):
        return None
    if _is_complement(parse, last) and parse.words(last + 1)[0].norm in ("為る", "成る"):
        return None
    return Finding("far-modifier", probability(logit + _ADVERB_BIAS), _distance(parse, at))


def _far_argument(parse: Parse, move: Move, logit: float) -> Finding | None:
    (at,), last = move.earlier, move.later[-1]
    particle, rivals = particle_of(parse, at), _rivals(parse, move)
    if particle not in _CASE_ORDER or parse.last_word(at).tag != "助詞-格助詞" or is_time(parse, at):
        return None
    if any(is_predicate(parse, part) for part in range(parse.starts[at], at + 1)):
        return None
    twin = _twin(parse, at, rivals[0]) if rivals else None
    if twin is not None and particle == "が":
        own, other, head = quote(parse, at, parse.starts[at]), quote(parse, twin), quote(parse, parse.heads[at])
        reason = f"主語{own}の後に別の主語{other}が続きます。述語{head}の近くに置くと、対応が分かります。"
        return Finding("nested-subject", probability(logit + _NESTED_BIAS), reason)
    if particle != "と" and (_is_complement(parse, last) or any(_is_clause_noun(parse, b) for b in move.later)):
        return None
    if particle in "がを" and rivals and twin is None:
        return None
    if particle == "が" and any(_SUBJECT.search(parse.text(other)) for other in move.later):
        return None  # only their order tells two subjects apart
    is_against = any(_CASE_ORDER.get(particle_of(parse, other), 2) < _CASE_ORDER[particle] for other in move.later)
    bias = _AGAINST_CASE_ORDER_BIAS if is_against else _IN_CASE_ORDER_BIAS
    return Finding("far-argument", probability(logit + bias), _distance(parse, at))


def _rivals(parse: Parse, move: Move) -> list[int]:
    """The predicates on its way that could take the phrase. An adjective takes only a subject or an adverb."""
    (at,) = move.earlier
    fits_any = particle_of(parse, at) == "が" or is_adverb(parse, at)
    return [
        other
        for other in range(at + 1, move.later[-1] + 1)
        if is_predicate(parse, other) and (fits_any or any(word.pos == "動詞" for word in parse.words(other)))
    ]


def _twin(parse: Parse, at: int, rival: int) -> int | None:
    """The rival's own subject or object, which leaves it no room for another."""
    particle = particle_of(parse, at)
    twins = (other for other in range(at + 1, rival) if particle_of(parse, other) == particle)
    return (
        next((twin for twin in twins if parse.heads[twin] < parse.heads[at]), None)
        if particle in ("が", "を")
        else None
    )


def _is_complement(parse: Parse, at: int) -> bool:
    """氷を水に変える, 彼を代表として選ぶ: what comes right before the verb in this way belongs there."""
    return parse.heads[at] == at + 1 and parse.text(at).endswith(("に", "へ", "と", "して", "まで"))


def _is_clause_noun(parse: Parse, at: int) -> bool:
    return parse.words(at)[0].norm in _CLAUSE_NOUNS and is_predicate(parse, at - 1)


def _distance(parse: Parse, at: int) -> str:
    head = parse.heads[at]
    own, far = quote(parse, at, parse.starts[at]), quote(parse, head)
    return f"短い{own}と係り先の{far}の間に{head - at - 1}文節あります。長い語句の後に置くと、係り先が近くなります。"
