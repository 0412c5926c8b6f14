"""A predicate's extent, dictionary form, voice and polarity, from its words."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...results.frames import Voice
from ...text.words import Word

_LINKING_PARTICLES = {"て", "で", "は", "も", "じゃ", "ちゃ"}
_NEGATIONS = {"ない", "無い", "ず", "まい"}
_CAUSATIVES = {"せる", "させる", "しめる"}
_RECEIVING = {"頂く", "貰う"}
_LIGHT_VERBS = {"為る", "出来る", "致す", "為さる", "下さる", "頂く"}
# These hold a negation but affirm the predicate: 行かなければならない, 行かざるを得ない, 行きませんか.
_AFFIRMING = re.compile(
    "(?:なければ|なくては|なくちゃ|なきゃ|ないと|ねば)(?:な[らり]|いけ|だめ|駄目|ダメ)|ざるを[得え]|ませんか|ずには[いお]"
)
_VOICES: dict[tuple[bool, bool], Voice] = {
    (False, False): "active",
    (False, True): "passive",
    (True, False): "causative",
    (True, True): "causative_passive",
}


class Predicate(NamedTuple):
    first: int  # word indices
    last: int
    lemma: str
    is_bare: bool  # no inflection and no auxiliary
    is_grammatical: bool  # it may be only part of a particle or an adverb: による, として, 新たに
    voice: Voice
    negated: bool


def describe(words: Sequence[Word], first: int, head: int, limit: int) -> Predicate:
    """`words[first:head + 1]` is the compound that ends in the head; the next predicate is at `limit` or later."""
    last = head
    for at in range(head + 1, limit):
        word = words[at]
        if _is_auxiliary(word):
            last = at
        elif word.text in ("ば", "と") and _AFFIRMING.match("".join(w.text for w in words[at - 1 : at + 3])):
            continue
        elif word.pos != "助詞" or word.text not in _LINKING_PARTICLES:
            break
    word, tail = words[head], words[head + 1 : last + 1]
    norms = [auxiliary.norm for auxiliary in tail]
    # In させていただく the speaker does the thing and causes no one to.
    causative = not _CAUSATIVES.isdisjoint(norms) and _RECEIVING.isdisjoint(norms)
    passive = "れる" in norms or "られる" in norms
    negations = sum(norm in _NEGATIONS for norm in norms)
    if negations and _AFFIRMING.search("".join(w.text for w in words[head + 1 : last + 4])):
        negations = 0
    lemma = _lemma(words[first:head], word, tail)
    is_grammatical = (first > 0 and words[first - 1].text in ("に", "と")) or words[last].text == "に"
    voice = _VOICES[causative, passive]
    return Predicate(first, last, lemma, not (word.form or tail), is_grammatical, voice, negations % 2 == 1)


def _is_auxiliary(word: Word) -> bool:
    return word.pos == "助動詞" or (bool(word.form) and (word.pos == "接尾辞" or word.tag.endswith("非自立可能")))


def _lemma(before: Sequence[Word], head: Word, tail: Sequence[Word]) -> str:
    if head.form:
        return head.lemma
    if before and before[0].norm == "御" and (len(before) > 1 or tail):
        before = before[1:]
    stem = "".join(word.text for word in before) + head.text
    verb = next((word for word in tail if word.form), None)
    if verb is None:
        return stem + "だ" if head.pos == "形状詞" else stem
    if verb.norm in _LIGHT_VERBS:
        return stem + "する"
    if verb.pos == "助動詞":
        return stem + "だ"
    return stem + verb.lemma
