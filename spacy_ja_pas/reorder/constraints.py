"""What may move and where a comma may come or go, whatever the network says."""

import re

from ..text.protected import BRACKET, CLOSERS, URL
from ..text.words import Word
from .analysis import Analysis
from .draft import Comma
from .network import Trait

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_LINE_END = re.compile("[\n\r\v\f\x85\u2028\u2029]")
_DIVIDERS = {"。", "!", "?", ":", ";", "…", "‥", "→", "―", "—", "|"}
_COORDINATORS = {"や", "か", "とか", "たり", "だり", "やら", "及び", "又は", "並びに", "若しくは", "或いは", "且つ"}
_OPENING = re.compile(
    "(?:また|なお|さらに|更に|一方|他方|ただ|でも|では|だが|だから|ですが|ですから|つまり|例えば|たとえば|まず|次に|最後に|特に|実は"
    "|逆に|ちなみに|因みに|むしろ|もちろん|やはり|加えて|よって|従って|したがって|すると|そ[のれこうし]|この(?:ため|結果|よう)|これ[にで])"
)
_REFERRING = set("其の 其れ 其処 其方 そう そんな 彼 彼女 自分 自身 自ら 同 同じ 他 各々 其々".split())
_LIMITERS = {"だけ", "しか", "のみ", "ばかり", "さえ", "こそ"}
_NEEDS_NO_COMMA_BEFORE_HEAD = {"が", "を", "に", "の", "で", "へ", "は"}


def is_editable(analysis: Analysis) -> bool:
    """Not a foreign sentence, nor one with a stray bracket, where no one can tell what is quoted."""
    draft = analysis.draft
    if len(analysis) < 2 or not any(_KANA.search(word.text) for word in reversed(draft.words)):
        return False
    return all(
        draft.is_protected(start) or draft.is_protected(start + 1)
        for word, start in zip(draft.words, draft.starts, strict=True)
        if word.is_symbol and (BRACKET.search(word.text) or word.text in '"`')
    )


def can_swap(analysis: Analysis, earlier: int, later: int) -> bool:
    """In every mode: no protected text is cut or entered, and no whitespace or URL changes its place."""
    draft, source = analysis.draft, analysis.draft.sentence.source
    start, end = analysis.start(analysis.starts[earlier]), analysis.end_with_comma(later)
    cuts = (start, analysis.end(earlier), analysis.start(analysis.starts[later]), end)
    if any(map(draft.is_protected, cuts)):
        return False
    text = source[start:end]
    if not text.isprintable() and any(character <= " " or character.isspace() for character in text):
        return False
    # What opens or closes a wrapped line is also what shows that the line is wrapped.
    opens_wrapped_line = analysis.starts[earlier] and _LINE_END.search(
        source, analysis.end(analysis.starts[earlier] - 1), start
    )
    if " " in text or opens_wrapped_line or _LINE_END.search(source, end, analysis.start(later + 1)):
        return False
    words = range(analysis.bounds[analysis.starts[earlier]][0], analysis.bounds[later][1])
    if any(draft.words[at].text in _DIVIDERS and not draft.is_protected(draft.starts[at]) for at in words):
        return False
    return not URL.search("".join(draft.words[at].text for at in words))


def keeps_meaning(analysis: Analysis, earlier: int, later: int) -> bool:
    """In `careful`: whether the two say the same in either order."""
    first, second = analysis.traits[earlier], analysis.traits[later]
    if max(first[Trait.FIXED], second[Trait.FIXED]) > 0.3:
        return False
    is_adnominal = first[Trait.ADNOMINAL] > 0.5
    if is_adnominal != (second[Trait.ADNOMINAL] > 0.5):
        return False
    ours, theirs = analysis.words(earlier), analysis.words(later)
    if _coordinates(ours) or _coordinates(theirs):
        return False
    if _has_verb(ours) and _has_verb(theirs):
        return False
    if not is_adnominal and min(first[Trait.VERBAL], second[Trait.VERBAL]) > 0.5:
        return False
    if analysis.starts[earlier] == 0 and _opens_sentence(analysis, earlier):
        return False
    before, after = _particles(ours), _particles(theirs)
    if before and before == after:  # only their order tells their roles apart
        return False
    both = before + after
    if ({"から", "より"} & set(before) and {"まで", "に", "へ"} & set(after)) or {"から", "まで"} <= set(both):
        return False
    if _LIMITERS.intersection(both):
        return False
    # A pronoun must not get ahead of what it refers to.
    return not any(word.norm in _REFERRING for word in analysis.subtree_words(later))


def is_stranded(analysis: Analysis, earlier: int, later: int) -> bool:
    """A short phrase, no topic and with no comma, that a long clause cuts off from its head and could be taken into."""
    starts = analysis.starts
    if earlier - starts[earlier] > 1 or later - earlier < 4 or later - starts[later] < 2:
        return False
    if analysis.comma(earlier) or analysis.last_word(earlier).text in ("は", "も"):
        return False
    return any(word.pos == "動詞" for word in analysis.subtree_words(later))


def can_take_comma(analysis: Analysis, at: int) -> bool:
    """In every mode: whether the place after this bunsetsu is free to have a comma or not."""
    if at == len(analysis) - 1 or analysis.comma(at) is Comma.PINNED or analysis.draft.is_protected(analysis.end(at)):
        return False
    last = analysis.last_word(at)
    if analysis.comma(at) is Comma.FREE:
        return True
    touches_next = analysis.end(at) == analysis.start(at + 1)
    return touches_next and (not last.is_symbol or last.text in CLOSERS) and not last.text.isascii()


def comma_is_idle(analysis: Analysis, at: int, following: int) -> bool:
    """In `careful` and `commas`: whether a comma here neither separates items nor settles what depends on what."""
    last = analysis.last_word(at)
    is_plain_phrase = last.pos == "助詞" and last.tag != "助詞-接続助詞" and last.text in _NEEDS_NO_COMMA_BEFORE_HEAD
    return is_plain_phrase and following == analysis.heads[at] and analysis.traits[at][Trait.FIXED] < 0.3


def _opens_sentence(analysis: Analysis, earlier: int) -> bool:
    """A conjunction, or a topic that the author set off with a comma."""
    words = analysis.words(0)
    if words[0].pos in ("接続詞", "感動詞"):
        return True
    if earlier == 0 and _OPENING.match("".join(word.text for word in words)) and words[-1].text not in "をが":
        return True
    return bool(analysis.comma(earlier)) and analysis.last_word(earlier).text == "は"


def _coordinates(words: list[Word]) -> bool:
    if len(words) > 1 and words[-1].text == "と" and not any(word.form for word in words):
        return words[-2].is_nominal or words[-2].is_symbol
    return any(word.norm in _COORDINATORS for word in words[-2:])


def _has_verb(words: list[Word]) -> bool:
    return any(word.pos == "動詞" for word in words)


def _particles(words: list[Word]) -> list[str]:
    found = []
    for word in reversed(words):
        if word.pos != "助詞":
            break
        found.append(word.text)
    return found
