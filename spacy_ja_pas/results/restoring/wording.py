"""What an omitted argument is called in the restored text, if it can be called anything safely."""

import re
from collections.abc import Sequence

from ...text.normalize import normalize
from ...text.words import Word, split_words
from ..frames import Argument, Frame

_LONGEST_PHRASE, _LONGEST_NAME = 16, 40
_ONESELF = {"私", "わたし", "僕", "ぼく", "俺"}
# These name nothing without the words before them.
_EMPTY_NOUNS = set(
    "こと 事 もの 物 ところ 所 ため 方 ほう 人 者 人々 他 ほか 一部 多く 全て すべて 一つ 内容 場合 点 氏 さん".split()
)
SAME = re.compile("[同両].{1,3}")
_GROUP = re.compile("[当弊][社店館院校会園]|本[市町県学校]|私(?:たち|達|ども)|我々|われわれ")
_PERSONAL = re.compile(
    "[私僕][はがのにも、]|と思[いっう]|感じまし|たいです|かった(?:です|ので|から)|満足|[楽嬉]し[かめ]"
)
_READING = re.compile(r"[(（][ぁ-ゖー・･\s]+[)）]|《[ぁ-ゖ]+》|\s*[\r\n]\s*")
_HUMBLE = re.compile("いたし|致し|申し上げ|おりま|ござい|せて(?:いただ|頂)")
THINKING = {"思う", "感ずる", "感じる"}


def name_of(frame: Frame, conjuncts: Sequence[Argument], source: str, *, is_personal: bool) -> str | None:
    argument = conjuncts[0]
    if frame.lemma.removesuffix("だ") in _EMPTY_NOUNS:
        return None
    if argument.exophor or argument.text in _ONESELF:
        if not _is_own_doing(frame):
            return None
        if argument.name not in (argument.text, "著者"):
            return argument.name  # a speaker's
        return "私" if is_personal and _is_told_of_oneself(frame) else None
    if argument.span and source.startswith(("によると", "によれば"), argument.span.end_char):
        return None  # a report's source seldom acts in it
    spans = [a.span for a in conjuncts if a.span]
    if len(conjuncts) > 1:
        if len(spans) < len(conjuncts):
            return None
        name = source[min(span.start_char for span in spans) : max(span.end_char for span in spans)]
    elif SAME.fullmatch(argument.text):
        # Elsewhere the mention is safer than its entity's name.
        name = argument.name
    elif argument.phrase and _is_short_noun_phrase(argument.phrase.text):
        name = argument.phrase.text
    else:
        name = argument.text
    if argument.span and source[argument.span.start_char - 1 : argument.span.end_char + 1] == f"『{name}』":
        name = f"『{name}』"
    name = _READING.sub("", name)
    return name if len(name) <= _LONGEST_NAME and _names_something(name) else None


def is_personal_account(text: str) -> bool:
    """Whether the author is one person, who would say 私: a town's or a firm's notice tells of no feelings."""
    return bool(_PERSONAL.search(text)) and not _GROUP.search(text)


def _is_own_doing(frame: Frame) -> bool:
    """What the author did, wants or thinks. A bare present is as often a notice, a rule or an instruction."""
    if not {"request", "question", "hearsay", "conjecture", "condition"}.isdisjoint(frame.modality):
        return False
    is_verb = frame.lemma.endswith(tuple("うくぐすつぬぶむる")) and frame.lemma not in ("なる", "ある", "思える")
    return is_verb and (frame.tense == "past" or "wish" in frame.modality or frame.norm in THINKING)


def _is_told_of_oneself(frame: Frame) -> bool:
    """A plain past is as likely a reporter's, and a humble form a company's."""
    written = frame.predicate.text
    is_telling = written.endswith(("ました", "でした")) or "wish" in frame.modality or frame.norm in THINKING
    return is_telling and not _HUMBLE.search(written)


def _words(text: str) -> list[Word]:
    return split_words(normalize(text).text)[0]


def _is_short_noun_phrase(text: str) -> bool:
    if len(text) > _LONGEST_PHRASE:
        return False
    words = _words(text)
    is_whole = bool(words) and words[0].pos != "接尾辞"
    return is_whole and all(
        word.is_nominal or word.pos in ("連体詞", "接頭辞") or word.text == "の" or word.is_symbol for word in words
    )


def _names_something(name: str) -> bool:
    words = _words(name)
    if not words or name in _EMPTY_NOUNS or SAME.fullmatch(name) or words[0].text in ("どこ", "どの", "何"):
        return False
    last = words[-1]
    return (last.is_nominal and last.pos not in ("代名詞", "形状詞")) or last.is_symbol
