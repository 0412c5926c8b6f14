"""The commas that the default mode adds and removes: each needs a measurable defect, and the network's agreement."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from ..draft import Comma
from ..parse import Parse
from ..parser import Trait
from .constraints import can_take_comma
from .phrases import (
    case_of,
    cut_chance,
    ends_openly,
    has_trait,
    is_clause,
    is_predicate,
    is_time_word,
    leans_back,
    may_be_conjunct,
    particle_of,
    reading_length,
)
from .verdicts import Verdict, probability, quote

_LONG_RUN = 25  # in reading length
_SHORTEST_PIECE = 4
_CROWD = 3  # commas in a row, each after one bunsetsu
_LEAST_CERTAINTY = 0.8
_BEYOND_DOUBT = 0.95
# Added to the network's logits, so that the default `min_score` is the threshold that was chosen on dev.
_ADDING_BIAS = 1.3
_CROWDED_BIAS = 0.8
_STRAY_BIAS = 0.4
_HIRAGANA = re.compile("[ぁ-ゖ]")
_CASES = set("が を に で へ".split())


def comma_verdicts(parse: Parse, order: Sequence[int], logits: Sequence[float]) -> Iterator[tuple[int, Verdict]]:
    """For the bunsetsu whose comma a rule would add or remove, once they are in this order."""
    for place, at in enumerate(order[:-1]):
        # Otherwise no rule would score above a half.
        is_doubted = logits[at] < _CROWDED_BIAS if parse.comma(at) else logits[at] > -_ADDING_BIAS
        if is_doubted and can_take_comma(parse, at):
            rules = _needless_comma if parse.comma(at) else _missing_comma
            if verdict := rules(parse, order, place, logits[at]):
                yield at, verdict


def _missing_comma(parse: Parse, order: Sequence[int], place: int, logit: float) -> Verdict | None:
    at, following = order[place], order[place + 1]
    if leans_back(parse, following) or cut_chance(parse, at + 1) < _LEAST_CERTAINTY:
        return None
    own, score = quote(parse, at), probability(logit + _ADDING_BIAS)
    if not place and _is_connective(parse, at):
        return Verdict("opening-comma", score, f"文頭の{own}の後に読点を打つと、本文との切れ目が分かります。")
    head, next_chance = parse.heads[at], parse.chance_of(at, at + 1)
    if head == following or next_chance > 1 - _LEAST_CERTAINTY:
        return None
    if ends_openly(parse, at) and parse.words(following)[0].is_nominal and not _HIRAGANA.match(parse.text(at)[-1]):
        if not _ends_a_time(parse, at, following) or cut_chance(parse, at + 1) * (1 - next_chance) < _BEYOND_DOUBT:
            return None
        reason = f"{own}と{quote(parse, following)}がつながって見えます。読点を打つと切れ目が分かります。"
        return Verdict("missing-comma", score, reason)
    before, after = _run_around(parse, order, place)
    lengths = [sum(reading_length(parse, other, other) for other in side) for side in (before, after)]
    if sum(lengths) >= _LONG_RUN and min(lengths) >= _SHORTEST_PIECE:
        reason = f"読点のないまま{len(before) + len(after)}文節続きます。{own}の後で区切れます。"
        return Verdict("long-run", score, reason)
    if is_clause(parse, at) and min(lengths) >= _SHORTEST_PIECE:
        return Verdict("clause-comma", score, f"{own}で節が終わります。読点を打つと、次の節との切れ目が分かります。")
    rival = next((other for other in order[place + 1 : order.index(head)] if is_predicate(parse, other)), None)
    if rival is not None and rival in after and parse.chance_of(at, rival) < 1 - _LEAST_CERTAINTY:
        reason = f"{own}は近くの{quote(parse, rival)}ではなく、その先に係ります。読点を打つと読み違えません。"
        return Verdict("missing-comma", score, reason)
    return None


def _needless_comma(parse: Parse, order: Sequence[int], place: int, logit: float) -> Verdict | None:
    at = order[place]
    if not _binds(parse, at):
        return None
    own, crowd = quote(parse, at), _crowd_around(parse, order, place)
    if crowd >= _CROWD:
        reason = f"{crowd}文節続けて読点があり、文が細切れです。{own}の後の読点はなくても読めます。"
        return Verdict("extra-comma", probability(_CROWDED_BIAS - logit), reason)
    # After a topic or a noun's modifier, the author's comma says that the head is further than it seems.
    head = parse.heads[at]
    if (
        case_of(parse, at) not in _CASES
        or parse.head_chances[at] < _BEYOND_DOUBT
        or has_trait(parse, head, Trait.ADNOMINAL)
    ):
        return None
    if any(is_predicate(parse, other) for other in order[place + 1 : order.index(head)]):
        return None
    reason = f"{own}は{quote(parse, head)}に係り、間に述語もないので、読点は要りません。"
    return Verdict("stray-comma", probability(_STRAY_BIAS - logit), reason)


def _is_connective(parse: Parse, at: int) -> bool:
    first = parse.words(at)[0]
    return first.pos in ("接続詞", "感動詞") or (
        first.pos == "副詞" and len(parse.words(at)) == 1 and parse.heads[at] > at + 1
    )


def _ends_a_time(parse: Parse, at: int, following: int) -> bool:
    """1962年 and 終了後 do, before a noun. 1月1日零時 and 検査の結果報告 go on, whatever the parse says."""
    if at and particle_of(parse, at - 1) == "の":
        return False
    return is_time_word(parse.last_word(at)) and not is_time_word(parse.words(following)[0])


def _binds(parse: Parse, at: int) -> bool:
    """Whether its ending shows its role, so that a comma after it separates no items and no clauses."""
    last = parse.last_word(at)
    if may_be_conjunct(parse, at) or last.tag == "助詞-接続助詞":
        return False
    is_modifier = last.pos in ("連体詞", "副詞") or (last.form.startswith("連体形") and parse.heads[at] == at + 1)
    return is_modifier or last.text in (*_CASES, "は", "の", "から")


def _run_around(parse: Parse, order: Sequence[int], place: int) -> tuple[Sequence[int], Sequence[int]]:
    """The bunsetsu back to the last comma, and on to the next."""
    breaks = [0, *(other + 1 for other, at in enumerate(order[:-1]) if parse.comma(at)), len(order)]
    start, end = next((start, end) for start, end in pairwise(breaks) if place < end)
    return order[start : place + 1], order[place + 1 : end]


def _crowd_around(parse: Parse, order: Sequence[int], place: int) -> int:
    """How many bunsetsu in a row have a comma, not counting the items of a list."""

    def is_set_off(at: int) -> bool:
        return parse.comma(at) is not Comma.NONE and not may_be_conjunct(parse, at)

    return sum(len(list(takewhile(is_set_off, side))) for side in (reversed(order[:place]), order[place:]))


def usual_comma(parse: Parse, at: int, logit: float) -> Verdict:
    if parse.comma(at) is Comma.FREE:
        return Verdict("usual-comma", probability(-logit), f"{quote(parse, at)}の後は読点がなくても読めます。")
    return Verdict("usual-comma", probability(logit), f"{quote(parse, at)}の後は読点を打つことの多い位置です。")
