"""The rules that keep `careful` and `commas` from changing what a sentence says, even where the parse is wrong."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from ...text.words import Word
from ..parse import Parse
from ..parser import Trait

_COORDINATORS = set("や か とか たり だり やら 及び 又は 並びに 若しくは 或いは 且つ".split())
_OPENING = re.compile(
    "また|なお|さらに|更に|一方|他方|ただ|でも|では|だが|だから|ですが|ですから|つまり|例えば|たとえば|まず|次に|最後に|特に|実は"
    "|逆に|反対に|ちなみに|因みに|むしろ|もちろん|やはり|加えて|よって|従って|したがって|すると|そ[のれこうし]"
    "|この(?:ため|結果|よう)|これ[にで]|第[一二三四五\\d]に"
)
_PRONOUNS = set("彼 彼女 自分 自身 自ら 同".split())
_DEMONSTRATIVES = set("其の 其れ 其処 其方 其々 各々".split())
_LIMITERS = set("だけ しか のみ ばかり さえ こそ".split())
# These may modify the very next phrase: すぐ南, ほとんどすべて, 少なくとも私は.
_FOCUSING = re.compile(
    "すぐ|ほとんど|殆ど|ほぼ|少なくとも|必ずしも|ただ|主に|おもに|特に|とくに|より|もっと|最も|やや|ごく|およそ|たった|まさに|他に|ほかに"
    "|遅く[とて]も|早く[とて]も|さらに|更に|とても|逆に|比較的|かなり|非常に|極めて|きわめて|わずか|概ね|おおむね"
    "|一番|いちばん|少し|すこし"
)
_TIME = re.compile(r"(?:[年月日時朝夜頃]|年[度代間]|時代|世紀|ころ|ごろ|[以前直][前後降来])(?:に|には|は|から)?$")
_DATE = re.compile(r"[\d一二三四五六七八九十元][年月日時]")
_AFTER_AN_EVENT = re.compile("[一-鿿]{2}[後前中時][にの]?$")
_CONDITION = re.compile("(?:時|とき|場合|頃|ころ|際)[にはも]*$")
_NAME_AND_SUFFIX = re.compile("[ァ-ー]{2}[一-鿿]$")  # マリーン朝 is no morning
_COMPOUND_PARTICLE = re.compile(
    "(?:して|ついて|おいて|おける|よって|より|よる|対し|関し|とって|いう|いった|わたって|ともに|共に)"
)
_EXTENTS = ("ほど", "くらい", "ぐらい")
_COPULAS = ("で", "である", "であった", "だった")
_LIGHT_VERBS = {"為る", "成る"}
_NEEDS_NO_COMMA_BEFORE_HEAD = {"が", "を", "に", "で", "へ", "は"}


class _Sibling(NamedTuple):
    at: int
    words: list[Word]
    text: str
    particles: list[str]  # from the last backwards
    is_verbal: bool

    @classmethod
    def of(cls, parse: Parse, at: int) -> "_Sibling":
        words = parse.words(at)
        particles = []
        for word in reversed(words):
            if word.pos != "助詞":
                break
            particles.append(word.text)
        return cls(at, words, "".join(word.text for word in words), particles, _is_predicate(parse, at))

    @property
    def is_adverb(self) -> bool:
        return self.words[0].pos in ("副詞", "形容詞", "形状詞") and not any(word.pos == "名詞" for word in self.words)

    @property
    def has_verb(self) -> bool:
        return self.is_verbal and any(word.pos == "動詞" for word in self.words)


def keeps_meaning(parse: Parse, earlier: int, later: int, score: float) -> bool:
    """Whether two siblings say the same in either order. `score` is how sure the network is of their swap."""
    first, second = _Sibling.of(parse, earlier), _Sibling.of(parse, later)
    rules = _OBJECTIONS if score >= _BEYOND_DOUBT else _OBJECTIONS + _DOUBTS
    return not any(rule(parse, first, second) for rule in rules)


def is_read_as_meant(parse: Parse, order: Sequence[int], moved: Iterable[int], result: Parse) -> bool:
    """Whether a fresh parse of the `result` gives each moved phrase its old head, and clearly so if it moved ahead."""

    def ends(parse: Parse, bunsetsu: Iterable[int]) -> list[int]:
        return list(accumulate(sum(len(word.text) for word in parse.words(at)) for at in bunsetsu))

    # By offset, since the result may be cut into other bunsetsu.
    new_ends = ends(result, range(len(result) - 1))
    place = {at: bisect_left(new_ends, end) for at, end in zip(order, ends(parse, order), strict=True)}
    return all(
        result.heads[place[at]] == place[parse.heads[at]]
        and (order.index(at) >= at or result.head_chances[place[at]] >= 0.75)
        for at in moved
    )


def _are_coordinated_or_unlike(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    is_adnominal = {parse.traits[sibling.at][Trait.ADNOMINAL] > 0.5 for sibling in (first, second)}
    return len(is_adnominal) > 1 or any(
        parse.traits[sibling.at][Trait.FIXED] > 0.3
        or any(word.norm in _COORDINATORS for word in sibling.words[-2:])
        or sibling.text.endswith(("ならびに", "および", "または"))
        or (sibling.particles == ["と"] and not sibling.is_verbal and parse.head_chances[sibling.at] < 0.95)
        for sibling in (first, second)
    )


def _parse_is_unsure(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    chances = parse.head_chances
    return chances[first.at] < (0.7 if first.is_adverb or "が" in first.particles else 0.8) or chances[second.at] < 0.7


def _events_are_in_sequence(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """A clause passes no other clause, and a date does not pass a clause that it would then seem to date."""
    if parse.traits[first.at][Trait.ADNOMINAL] > 0.5:
        return first.has_verb and second.has_verb
    if not first.is_verbal or first.is_adverb:
        return False
    is_time = _TIME.search(second.text) or _DATE.search(second.text) or second.text[0] in "後前"
    return bool(is_time or _predicates_in(parse, second.at))


def _opens_the_sentence(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """A conjunction, or a topic or adverb that the author set off with a comma."""
    if parse.starts[first.at]:
        return False
    if parse.words(0)[0].pos in ("接続詞", "感動詞"):
        return True
    if first.at == 0 and _OPENING.match(first.text) and first.text[-1] not in "をが":
        return True
    return bool(parse.comma(first.at)) and (first.text.endswith("は") or not first.particles)


def _order_marks_their_roles(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """The same particle twice, a range, AをBとして, or the scope of だけ."""
    both = {*first.particles, *second.particles}
    if both & _LIMITERS or {"から", "まで"} <= both:
        return True
    if first.particles[:1] == second.particles[:1] == ["も"]:
        return True
    if first.particles and first.particles == second.particles:
        one_is_a_date = first.particles == ["に"] and bool(_TIME.search(first.text)) != bool(_TIME.search(second.text))
        return not one_is_a_date or parse.head_chances[first.at] < 0.97
    if first.particles == ["を"] and second.text == "して" and not second.is_verbal:
        return True
    inside = parse.subtree_words(second.at)
    ends_range = "に" in second.particles or any(word.text in ("まで", "へ") or "サ変" in word.tag for word in inside)
    return bool({"から", "より"} & set(first.particles) and ends_range)


def _refers_back(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """A pronoun does not move forward, and その間に does not move behind a clause that it would then point to."""
    opener = parse.words(parse.starts[first.at])[0]
    if opener.norm in _DEMONSTRATIVES and _predicates_in(parse, second.at):
        return True
    return any(word.norm in _PRONOUNS for word in parse.subtree_words(second.at))


def _may_refer_back(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """その as often points to the sentence before."""
    return any(word.norm in _DEMONSTRATIVES for word in parse.subtree_words(second.at))


def _focuses_its_neighbour(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    if first.text.endswith(_EXTENTS) and not first.is_verbal:
        return True  # 1kmほど北
    return any(parse.starts[s.at] == s.at and _FOCUSING.fullmatch(s.text) for s in (first, second))


def _parts_one_expression(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """1つ1つ, 今なお, 今後1年, 少数ではある, 可能という and 契機となる can each look like two phrases."""
    for sibling in (first, second):
        if parse.words(parse.starts[sibling.at])[0].pos == "助詞" or all(w.is_symbol for w in sibling.words):
            return True
    if second.text.endswith("では") and parse.words(second.at + 1)[0].norm in ("有る", "無い"):
        return True
    if not parse.comma(first.at) and comma_may_split_a_noun(parse, first.at):
        return True
    for before in (second.at - 1, second.at):
        is_joined = parse.last_word(before).is_nominal and not parse.comma(before)
        following = parse.words(before + 1)[0]
        if is_joined and (following.pos in ("副詞", "接続詞") or _DATE.match(parse.text(before + 1))):
            return True
        if parse.last_word(before).text == "より" and following.text == "なお":
            return True
    return second.particles[-1:] == ["と"] and not second.is_verbal and parse.heads[second.at] == second.at + 1


def _completes_the_verb(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """Aを駅に格上げする and Aをうちに含む: a lone に phrase between an object and its verb belongs there."""
    is_alone = parse.starts[second.at] == second.at and parse.heads[second.at] == second.at + 1
    is_complement = second.particles == ["に"] and not second.is_adverb and not _TIME.search(second.text)
    return first.particles == ["を"] and is_alone and is_complement


def _may_be_an_idiom(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """気にする and ままならない, whose halves nothing may part."""
    head = parse.heads[second.at]
    is_complement = parse.starts[second.at] == second.at and second.particles[-1:] in ([], ["に"], ["と"], ["て"])
    return is_complement and head == second.at + 1 and parse.words(head)[0].norm in _LIGHT_VERBS


def _conjunction_joins_phrases(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """In mid-sentence, また or でも seldom belongs at the start: 彼もまた, どこにでも, いつ、そしてなぜ."""
    if second.words[0].pos in ("助詞", "助動詞") or second.text in ("だが", "ですが"):
        return True
    if second.words[0].pos not in ("接続詞", "感動詞") and second.text not in ("また", "なお"):
        return False
    if second.words[0].pos == "感動詞" or second.text[0] in "でだが":
        return True
    is_next = first.at + 1 == second.at
    return is_next and (first.is_verbal or first.text[-1] in "はも" or bool(parse.comma(first.at)))


def _a_verb_is_left_out(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """AをBに、CをDに渡す, and 完成後 for 完成した後: phrases that belong to a verb that is not there."""
    head = parse.heads[first.at]
    dependents = [at for at in range(parse.starts[head], head) if parse.heads[at] == head]
    if sum(parse.last_word(at).text == "を" for at in dependents) > 1:
        return True
    has_second_goal = any("に" in _Sibling.of(parse, at).particles for at in dependents if at > second.at)
    if first.particles == ["に"] and parse.comma(first.at) and has_second_goal:
        return True
    for sibling in (first, second):
        objects = sum(word.text == "を" for word in parse.subtree_words(sibling.at)[:-1])
        subtree = parse.traits[parse.starts[sibling.at] : sibling.at + 1]
        if objects > sum(traits[Trait.VERBAL] > 0.5 for traits in subtree):
            return True
    if first.particles == ["を"] and parse.traits[head][Trait.VERBAL] < 0.5 and head < len(parse) - 1:
        return True
    if first.particles == ["を"] and any(map(_AFTER_AN_EVENT.search, (second.text, parse.text(first.at + 1)))):
        return True
    last = second.words[-1]
    if len(second.words) > 1 and "サ変" in second.words[-2].tag and last.text in "後前中時":
        return True
    return last.tag in ("名詞-普通名詞-一般", "名詞-普通名詞-サ変可能") and not _TIME.search(second.text)


def _shares_an_argument(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """本を買って読む, 記事が承認を受けたら載る, 描写が印象的な曲 and 店が休みの時, unless the clause has its own."""
    if _has_its_own(parse, first, second):
        return False
    if first.particles == ["が"] and not first.is_verbal and not parse.comma(first.at):
        is_reported = any(word.text == "いう" for word in parse.subtree_words(second.at))
        is_condition = bool(_CONDITION.match(second.text)) and parse.text(second.at - 1).endswith("の")
        return second.has_verb or is_reported or is_condition or parse.text(first.at + 1).endswith(("な", "い"))
    if first.particles == ["は"] and second.is_verbal and second.particles == ["が"]:
        inside = (parse.last_word(at).text for at in range(parse.starts[second.at], second.at))
        return not {"が", "は", "も"} & set(inside)  # 作者は僧と言われるが不明だ
    if first.particles == ["を"] and second.particles == ["は"] and _predicates_in(parse, second.at):
        return True  # 炭を芯に含む筆は多くある
    return first.particles in (["を"], ["に"]) and second.has_verb and second.particles in (["て"], ["で"])


def _reads_as_part_of_the_next(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """日本の明治の世に建った家, 熱心な信者である兄, 北と南の王で and 兵は数多く敵を退けた, whatever the parse says."""
    if parse.comma(first.at) or not parse.words(first.at + 1)[0].is_nominal:
        return False
    following = parse.text(first.at + 1)
    joins_nouns = not first.is_verbal and first.text[-1] in "のと" and following[-1] == "の"
    describes = parse.traits[first.at][Trait.ADNOMINAL] > 0.5 and following.endswith(_COPULAS)
    return joins_nouns or describes or first.text.endswith(("多く", "少なく"))


def _a_neighbour_may_belong_to_one(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """The parse has a phrase skip the one right after it, which reads as its head: 城の北に, AからBへ, 結果から得た."""
    following = second.at + 1
    if following != parse.heads[second.at] and not parse.comma(second.at) and _is_predicate(parse, following):
        return True
    if second.particles == ["から"] and parse.last_word(following).text in ("へ", "まで"):
        return True
    if (before := parse.starts[first.at] - 1) < 0:
        return False
    last = parse.last_word(before)
    is_adverbial = last.tag.endswith("副詞可能") and not _NAME_AND_SUFFIX.search(parse.text(before))
    is_listed = last.is_nominal and not is_adverbial and not _DATE.search(parse.text(before))
    opens_range = last.text == "から" and bool({"へ", "まで"} & set(first.particles))
    is_its_subject = last.text == "が" and first.words[0].pos == "形容詞" and first.text.endswith("い")
    is_its_object = last.text == "を" and bool(_AFTER_AN_EVENT.search(parse.text(before + 1)))
    is_its_degree = bool(_FOCUSING.fullmatch(parse.text(before))) and parse.text(before + 1).endswith("の")
    modifies = (last.text in ("の", *_EXTENTS) or is_its_subject or is_its_object or is_its_degree) and not parse.comma(
        before
    )
    return opens_range or modifies or (is_listed and not _is_predicate(parse, before))


def _may_belong_to_the_outer_verb(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """値に結果から得た係数を掛ける: moved, the first phrase would be shut inside the relative clause."""
    if parse.text(parse.heads[first.at]).endswith("ての"):
        return True  # 全く絵があっての作品だ
    in_relative_clause = parse.traits[parse.heads[first.at]][Trait.ADNOMINAL] > 0.5
    return in_relative_clause and first.particles == ["に"] and parse.head_chances[first.at] < 0.9


def _may_belong_to_the_clause(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """A phrase before a clause usually belongs to it, whatever the parse says; moving it out needs a reason."""
    if first.is_verbal or first.is_adverb:
        return False
    chance, predicates = parse.head_chances[first.at], _predicates_in(parse, second.at)
    if not predicates:
        # An event noun takes arguments too: 鉄道に譲渡当時.
        return first.particles == ["に"] and "サ変" in parse.words(parse.starts[second.at])[0].tag and chance < 0.95
    if _has_its_own(parse, first, second):
        return False
    if (
        first.particles == ["が"]
        or _TIME.search(first.text)
        or first.text.endswith("で")
        or predicates[0] - first.at <= 2
    ):
        return chance < 0.98
    return chance < {"を": 0.95, "に": 0.93}.get(first.text[-1], 0.88)


_OBJECTIONS = (
    _are_coordinated_or_unlike,
    _events_are_in_sequence,
    _opens_the_sentence,
    _order_marks_their_roles,
    _refers_back,
    _focuses_its_neighbour,
    _parts_one_expression,
    _completes_the_verb,
    _conjunction_joins_phrases,
    _a_verb_is_left_out,
    _shares_an_argument,
    _may_belong_to_the_outer_verb,
    _reads_as_part_of_the_next,
    _a_neighbour_may_belong_to_one,
)
_DOUBTS = (_parse_is_unsure, _may_refer_back, _may_be_an_idiom, _may_belong_to_the_clause)
_BEYOND_DOUBT = 0.97


def is_stranded(parse: Parse, earlier: int, later: int) -> bool:
    """A short adverb or argument, with no comma, that a long clause right after it cuts off from its head."""
    starts = parse.starts
    if earlier - starts[earlier] > 1 or starts[later] != earlier + 1 or later - earlier < 4 or parse.comma(earlier):
        return False
    sibling = _Sibling.of(parse, earlier)
    is_argument = sibling.particles in (["が"], ["を"], ["に"]) and not _TIME.search(sibling.text)
    return (sibling.is_adverb or is_argument) and bool(_predicates_in(parse, later))


def comma_is_idle(parse: Parse, at: int, following: int) -> bool:
    """Whether a comma here neither separates items nor settles what depends on what."""
    last = parse.last_word(at)
    is_plain_phrase = last.pos == "助詞" and last.tag != "助詞-接続助詞" and last.text in _NEEDS_NO_COMMA_BEFORE_HEAD
    # The author's comma in 母は、泣く子を抱いた says that the parse is wrong, unless no other head is left.
    is_settled = following != at + 1 or following == len(parse) - 1
    return is_plain_phrase and following == parse.heads[at] and is_settled and parse.traits[at][Trait.FIXED] < 0.3


def comma_may_split_a_noun(parse: Parse, at: int) -> bool:
    """360度全方位 is one phrase, whatever the parse says."""
    last = parse.last_word(at)
    return last.is_nominal and not last.tag.endswith("副詞可能") and parse.words(at + 1)[0].is_nominal


def needs_comma(parse: Parse, at: int, following: int) -> bool:
    """Whether a phrase has moved ahead of a clause, which would take it in unless a comma kept it out."""
    if following > at:
        return False
    while parse.heads[following] < parse.heads[at]:
        following = parse.heads[following]
    return bool(_predicates_in(parse, following)) and following != parse.starts[following]


def _has_its_own(parse: Parse, first: _Sibling, second: _Sibling) -> bool:
    """Whether the first is a subject or an object, and the second has one inside it."""
    inside = (parse.last_word(at).text for at in range(parse.starts[second.at], second.at))
    return first.particles in (["が"], ["を"]) and first.particles[0] in inside


def _is_predicate(parse: Parse, at: int) -> bool:
    if parse.traits[at][Trait.VERBAL] <= 0.5:
        return False
    follows_particle = at > 0 and parse.last_word(at - 1).text in ("に", "と")
    return not (follows_particle and _COMPOUND_PARTICLE.match(parse.text(at)))


def _predicates_in(parse: Parse, root: int) -> list[int]:
    return [at for at in range(parse.starts[root], root + 1) if _is_predicate(parse, at)]
