"""Words that look like predicates, and that the corpora annotate as such, but that tell of no event."""

from collections.abc import Sequence

from ...text.words import Word
from .predicates import Predicate

_GREETINGS = ("すみません", "すいません", "はじめまして", "初めまして")
_POINTING_PREFIXES = {"本", "同", "当", "各", "該", "当該"}


def has_no_frame(words: Sequence[Word], head: int, predicate: Predicate) -> bool:
    """すみません, a part of 〜によると, 少なくとも or 公式サイト, and 本契約, which is a thing."""
    word, first = words[head], predicate.first
    if word.text[0] in "すは初" and "".join(w.text for w in words[head : head + 3]).startswith(_GREETINGS):
        return True
    if word.lemma in ("よる", "依る", "拠る"):
        return (
            first > 0
            and words[first - 1].text == "に"
            and ("condition" in predicate.effects or _next(words, head) == "と")
        )
    if not predicate.is_bare:
        return word.text in ("少なく", "遅く", "早く") and _next(words, head) in ("と", "とも")
    is_in_compound = head + 1 < len(words) and words[head + 1].is_nominal
    return words[first].text in _POINTING_PREFIXES or (
        is_in_compound and "形状詞" in word.tag and "サ変" not in word.tag
    )


def is_grammatical(words: Sequence[Word], predicate: Predicate) -> bool:
    """Whether it may be only part of a particle or an adverb: による, として, 新たに. It then needs an argument."""
    first = predicate.first
    return (first > 0 and words[first - 1].text in ("に", "と")) or words[predicate.last].text == "に"


def _next(words: Sequence[Word], at: int) -> str:
    return words[at + 1].text if at + 1 < len(words) else ""
