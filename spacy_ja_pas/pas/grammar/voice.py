"""Voice by meaning, and each argument's case in the plain active clause. Both need the arguments."""

from collections.abc import Mapping
from typing import NamedTuple

from ...results.relations import EXOPHORS, Voice
from ...text.words import Word
from .animacy import can_act, is_respected
from .predicates import Predicate


def _verbs(text: str) -> frozenset[str]:
    """By normalised form; one that takes する is listed without it."""
    return frozenset(verb + ending for verb in text.split() for ending in ("", "する"))


_INTRANSITIVE = _verbs(
    """来る 行く 帰る 戻る いる 住む 泊まる 座る 立つ 歩く 走る 泳ぐ 通る 入る 出る 乗る 降りる 寝る 眠る
    起きる 休む 働く 生きる 亡くなる 死ぬ 泣く 降る 逃げる なる 着く 出掛ける 過ごす 暮らす 会う 到着 出発
    出席 参加 就任 退職 帰国 滞在 宿泊 来店 結婚 逝去"""
)
# Done to someone against their will, so that the passive is no honorific even with an object.
_ADVERSE = _verbs(
    "盗む 奪う 取る 踏む 壊す 殴る 刺す 噛む 撃つ 切る 叱る 騙す 疑う 問う 笑う 降る 泣く 死ぬ 逃げる 批判 指摘 解任"
)
# Their に is the one addressed, which a passive's subject can be.
_ADDRESSING = _verbs(
    """言う 聞く 尋ねる 頼む 命じる 求める 勧める 教える 知らせる 伝える 告げる 話し掛ける 問う 与える 渡す
    贈る 送る 任せる 見せる 課す 掛ける 迫る 噛み付く 質問 依頼 要求 要請 注意 反対 相談 紹介 授与 提供
    支給 支払う 通知 報告 提出 配る 配布 説明 譲渡"""
)
_APPOINTING = _verbs("選ぶ 選出 任命 指名 任じる 指定 認定 起用 抜擢")
# Their に, in the passive, is what acts even if it is a thing.
_FORCES = _verbs(
    "降る 襲う 囲む 覆う 包む 恵む 見舞う 攫う 轢く 追う 悩ます 支える 守る 挟む 影響 圧倒 左右 魅了 癒やす"
)
_OFTEN_POTENTIAL = _verbs(
    "食べる 着る 借りる 覚える 耐える 受ける 得る 感じる 答える 続ける 浴びる 眺める 触れる 避ける 調べる 見る"
)
_SELDOM_POTENTIAL = _verbs(
    "認める 用いる 与える 設ける 定める 求める 含める 禁じる 褒める 挙げる 伝える 報じる 名付ける 考える"
)


class Filler(NamedTuple):
    """The best argument of a case."""

    text: str
    head: Word | None  # None for an exophor

    @property
    def can_act(self) -> bool:
        return can_act(self.text, self.head)


Fillers = Mapping[str, Filler]


def asks_for_fillers(predicate: Predicate) -> bool:
    """Otherwise its voice and its active cases are the same whatever its arguments."""
    return not predicate.effects.isdisjoint(("reru", "causative", "receiving", "potential", "wish", "resultative"))


def voice_of(predicate: Predicate, verb: Word, fillers: Fillers) -> tuple[Voice, bool]:
    """Also whether its れる is a potential."""
    is_causative = "causative" in predicate.effects
    if "reru" not in predicate.effects:
        return "causative" if is_causative else "active", False
    if is_causative:
        return "causative_passive", False
    doer = _doer(predicate, fillers)
    if doer and fillers[doer].head:
        return "passive", False
    if _is_honorific(predicate, fillers):
        return "active", False
    takes_rareru = bool(verb.form) and not (verb.conjugation.startswith("五段") or predicate.lemma.endswith("する"))
    is_potential = takes_rareru and _is_potential(predicate, fillers)
    return "active" if is_potential else "passive", is_potential


def active_cases(predicate: Predicate, voice: Voice, fillers: Fillers) -> dict[str, str | None]:
    """For the cases that change. None is for a participant that the plain active clause lacks."""
    changes: dict[str, str | None] = {"ニタイシテ": "ニ"}
    effects, verb = predicate.effects, predicate.norm
    actor = next((case for case in ("ニ", "カラ") if case in fillers and fillers[case].can_act), None)
    if voice == "passive":
        has_object = "ヲ" in fillers
        is_addressed = verb in _ADDRESSING and (has_object or "ト" in fillers or _subject_can_act(fillers))
        changes["ガ"] = "ニ" if is_addressed else None if has_object or verb in _INTRANSITIVE else "ヲ"
        changes["ガ２"] = None
        if doer := _doer(predicate, fillers):
            changes[doer] = "ガ"
    elif voice == "causative_passive":
        changes |= {case: None for case in (actor, "ニヨッテ") if case}
    elif voice == "causative":
        changes |= {"ガ": None, "ニ" if actor == "ニ" else "ヲ": "ガ"}
    elif "receiving" in effects:
        changes |= {"ガ": None, actor or "ニ": "ガ"} if actor or "potential" not in effects else {}
    elif _subject_is_the_object(predicate, fillers):
        changes |= {"ガ": "ヲ", "ガ２": "ガ"}
    return changes


def _subject_is_the_object(predicate: Predicate, fillers: Fillers) -> bool:
    """水が飲める, 水が飲みたい and 水が置いてある."""
    if predicate.effects.isdisjoint(("potential", "wish", "resultative")) or "ヲ" in fillers or "ガ" not in fillers:
        return False
    return not (fillers["ガ"].can_act or predicate.norm in _INTRANSITIVE or predicate.norm == "できる")


def _doer(predicate: Predicate, fillers: Fillers) -> str | None:
    """The case of a passive's agent."""
    if "ニヨッテ" in fillers:
        return "ニヨッテ"
    if "カラ" in fillers and fillers["カラ"].can_act:
        return "カラ"
    verb = predicate.norm
    if "ニ" not in fillers or verb in _APPOINTING or (verb in _ADDRESSING and not _subject_can_act(fillers)):
        return None
    is_goal = verb in _INTRANSITIVE and verb not in _ADVERSE
    return "ニ" if verb in _FORCES or (fillers["ニ"].can_act and not is_goal) else None


def _subject_can_act(fillers: Fillers) -> bool:
    return "ガ" in fillers and fillers["ガ"].can_act


def _is_honorific(predicate: Predicate, fillers: Fillers) -> bool:
    verb, effects = predicate.norm, predicate.effects
    if verb in _ADVERSE or (predicate.negated and verb in ("来る", "寝る", "起きる", "出る", "いる")):
        return False
    asks_politely = {"polite", "question"} <= effects
    if verb in _INTRANSITIVE:
        return (
            asks_politely
            or verb not in ("寝る", "起きる", "出る", "いる", "来る", "生きる")
            or _subject_is_respected(fillers)
        )
    if verb in _OFTEN_POTENTIAL and "past" not in effects:
        return False
    has_object = "ヲ" in fillers and (asks_politely or verb not in _ADDRESSING)
    return (_subject_is_respected(fillers) or asks_politely) and has_object


def _subject_is_respected(fillers: Fillers) -> bool:
    return "ガ" in fillers and is_respected(fillers["ガ"].text)


def _is_potential(predicate: Predicate, fillers: Fillers) -> bool:
    verb = predicate.norm
    if "progressive" in predicate.effects or verb in _SELDOM_POTENTIAL or ("ト" in fillers and not predicate.negated):
        return False
    is_own_doing = any(fillers[case].text in EXOPHORS[:3] for case in ("ガ", "ガ２") if case in fillers)
    return (
        predicate.negated
        or verb in _OFTEN_POTENTIAL
        or verb in _INTRANSITIVE
        or (is_own_doing and predicate.tense == "nonpast" and verb not in _ADDRESSING)
    )
