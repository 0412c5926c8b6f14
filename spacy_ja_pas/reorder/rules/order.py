"""The moves that the default mode makes or offers: each mends a measurable defect, on a nearly certain parse."""

import re
from collections.abc import Iterator

from ..base import Pair, SwapChances
from ..parse import Parse
from .constraints import Walls
from .moves import Move, way_to_head
from .phrases import case_of, has_verb, is_adverb, is_clause, is_predicate, is_time_word, particle_of
from .verdicts import Verdict, log_odds, probability, quote

_LEAST_CERTAINTY = 0.8
_BEYOND_DOUBT = 0.93  # the swap's chance times the parse's
_NEAR = 2  # a phrase reads as part of a clause whose predicate is this many bunsetsu on, whatever the parse says
# Added to the network's log-odds, so that the default `min_score` is the threshold that was chosen on dev and prose.
_ADVERB_BIAS = 0.4
_NESTED_BIAS = 2.8
_AGAINST_CASE_ORDER_BIAS = 1.2
_IN_CASE_ORDER_BIAS = -0.4
_CASE_ORDER = {"は": 0, "が": 1, "に": 1, "へ": 1, "を": 3, "と": 4}  # any other phrase comes at 2
_SUBJECT = re.compile("(?<![にで])は$|[もが]$")
_TWO_SUBJECTS = set("有る 居る 出来る 分かる 要る 見える 聞こえる 成る".split())
# These may modify the very next phrase (特に北部, ほぼ全員), or the whole sentence.
_UNTIED_ADVERBS = set(
    """特に 主に 単に 唯 ほぼ 殆ど より もっと 最も 可成 少ない やや 極く 凡そ 正に 丁度 更に 一番
    非常 少し ちょっと 大変 極めて とても 若干 多少 僅か 比較的 反対 矢張り
    先ず 逆 寧ろ 無論 勿論 実際 基本的 一般的""".split()
)
_NAMING_VERBS = set("呼ぶ 言う 成る 名付ける 称する 見なす".split())  # their と is neither "and" nor "with"
# These tie a sentence to its neighbours, which is a good reason to stand early.
_POINTING = set("此れ 其れ 此の 其の 此処 其処 そこ 此方 以下 以上 上記 下記 次".split())
# A clause before one of these nouns is adverbial, and shares its arguments as freely as one before ので does.
_CLAUSE_NOUNS = set("場合 時 際 後 前 為 上 度 間 うち 頃 形 結果 所 限り 侭 途中 時点 状態".split())


def sure_moves(walls: Walls, swaps: SwapChances) -> Iterator[tuple[Move, Verdict]]:
    parse = walls.parse
    for at in sorted({earlier for (earlier, _), chances in swaps.items() if chances[Pair.SWAPPED] > 0.1}):
        move = way_to_head(parse, at) if case_of(parse, at) in _CASE_ORDER or is_adverb(parse, at) else None
        if move and _may_move(parse, move):
            chance = move.chance(swaps)
            verdict = _nested_subject(parse, move, chance) or _far_phrase(parse, move, chance)
            if verdict and move.is_free(walls):
                yield move, verdict


def is_only_offered(parse: Parse, move: Move, verdict: Verdict) -> bool:
    """Moving an argument, or an adverb such as ちゃんと that fits almost any word, too often does harm."""
    if verdict.rule == "far-modifier":
        words = parse.words(move.earlier[0])
        return words[0].pos == "副詞" or words[-1].text[-1] not in "にく"
    return verdict.rule == "far-argument"


def _may_move(parse: Parse, move: Move) -> bool:
    """Above all it passes no clause, which may share it whatever the parse says: 本を買って読む."""
    (at,) = move.earlier
    head = parse.heads[at]
    if any(parse.words(part)[0].norm in _POINTING for part in range(parse.starts[at], at + 1)):
        return False
    if parse.comma(move.later[-1]) or any(is_clause(parse, other) for other in move.later):
        return False
    if _is_complement(parse, move.later[-1]) and parse.words(head)[0].norm in ("為る", "成る"):
        return False  # 有効にする is one predicate
    return is_predicate(parse, head) or head == len(parse) - 1


def _nested_subject(parse: Parse, move: Move, chance: float) -> Verdict | None:
    (at,), last = move.earlier, move.later[-1]
    inner = next((b for b in range(at + 1, last) if parse.starts[b] == at + 1 and case_of(parse, b) == "が"), None)
    if case_of(parse, at) != "が" or inner is None or (verb := parse.heads[inner]) > last:
        return None
    # 象が鼻が長い and 彼が英語ができる have room for two subjects.
    if not has_verb(parse, verb) or parse.words(verb)[0].norm in _TWO_SUBJECTS or _has_subject(parse, move):
        return None
    # Any other verb has not, so the chance that the parser gave to that clause goes to the heads that are left.
    left = 1 - sum(parse.chance_of(at, taken) for taken in range(at + 1, verb + 1))
    if move.certainty(parse) < _LEAST_CERTAINTY * left or any(_is_clause_noun(parse, b) for b in move.later):
        return None
    own, other, head = quote(parse, at, parse.starts[at]), quote(parse, inner), quote(parse, parse.heads[at])
    reason = f"主語{own}の後に別の主語{other}が続きます。述語{head}の近くに置くと、対応が分かります。"
    return Verdict("nested-subject", probability(log_odds(chance) + _NESTED_BIAS), reason)


def _far_phrase(parse: Parse, move: Move, chance: float) -> Verdict | None:
    (at,), certainty = move.earlier, move.certainty(parse)
    is_modifier = is_adverb(parse, at)
    bias = (
        _adverb_bias(parse, move) if is_modifier else _argument_bias(parse, move, chance * certainty >= _BEYOND_DOUBT)
    )
    if bias is None or certainty < _LEAST_CERTAINTY:
        return None
    if _reads_into_a_clause(parse, move) and (case_of(parse, at) == "が" or chance * certainty < _BEYOND_DOUBT):
        return None
    head = parse.heads[at]
    own, far = quote(parse, at, parse.starts[at]), quote(parse, head)
    reason = f"短い{own}と係り先の{far}の間に{head - at - 1}文節あります。長い語句の後に置くと、係り先が近くなります。"
    return Verdict("far-modifier" if is_modifier else "far-argument", probability(log_odds(chance) + bias), reason)


def _adverb_bias(parse: Parse, move: Move) -> float | None:
    (at,) = move.earlier
    return None if any(word.norm in _UNTIED_ADVERBS for word in parse.words(at)) else _ADVERB_BIAS


def _argument_bias(parse: Parse, move: Move, is_beyond_doubt: bool) -> float | None:
    (at,), last = move.earlier, move.later[-1]
    case = case_of(parse, at)
    if (
        case not in _CASE_ORDER
        or (case == "に" and any(map(is_time_word, parse.words(at)[-2:])))
        or any(is_predicate(parse, b) for b in range(parse.starts[at], at + 1))
    ):
        return None
    if case == "と" and parse.words(parse.heads[at])[0].norm not in _NAMING_VERBS:
        return None
    if case != "と" and any(_is_clause_noun(parse, other) for other in move.later):
        return None
    if case != "と" and _is_complement(parse, last) and not is_beyond_doubt:
        return None
    if case == "が" and _has_subject(parse, move):
        return None
    is_against = any(_CASE_ORDER.get(particle_of(parse, other), 2) < _CASE_ORDER[case] for other in move.later)
    return _AGAINST_CASE_ORDER_BIAS if is_against else _IN_CASE_ORDER_BIAS


def _reads_into_a_clause(parse: Parse, move: Move) -> bool:
    """Whether a predicate on its way could take the phrase. This is where the parser is sure and wrong."""
    (at,) = move.earlier
    case = case_of(parse, at)
    fits_adjective = case == "が" or is_adverb(parse, at)
    passed = range(at + 1, move.later[-1] + 1)
    rivals = [other for other in passed if is_predicate(parse, other) and (fits_adjective or has_verb(parse, other))]
    if not rivals:
        return False
    return case in ("が", "を") or rivals[0] <= at + _NEAR or any(is_clause(parse, rival) for rival in rivals)


def _has_subject(parse: Parse, move: Move) -> bool:
    """Among the siblings that it passes. Only their order tells two subjects apart."""
    return any(_SUBJECT.search(parse.text(other)) for other in move.later)


def _is_complement(parse: Parse, at: int) -> bool:
    """氷を水に変える, 彼を代表として選ぶ: what comes right before the verb in this way belongs there."""
    return parse.heads[at] == at + 1 and parse.text(at).endswith(("に", "へ", "と", "して", "まで"))


def _is_clause_noun(parse: Parse, at: int) -> bool:
    return parse.words(at)[0].norm in _CLAUSE_NOUNS and is_predicate(parse, at - 1)
