"""Where a noun starts and ends: compounds, dates, signs, quoted names and brackets. Places are word indices."""

import re
from collections.abc import Sequence

from ...text.protected import CLOSERS, OPENERS
from ...text.sentences import Sentence
from ...text.words import Word

_NAME_JOINERS = {"・", "=", "-", ".", "&", "/", "_", "~", ":", ",", "'"}
_SIGNS = set("- − + ± ¥ $ € £ # @ .".split())
_TRAILING_SIGNS = ("+", "++", "#")
_DATE_PART = re.compile(
    r"\d+[年月日時分秒]?|[〇一二三四五六七八九十元]+[年月日時分秒]?|[年月日時分秒半]|年度|午[前後]|[同今来昨翌去][年月日]|先月|令和|平成|昭和|大正|明治"
)
_DATE_UNITS = ("年", "月", "日", "時", "分", "秒", "半", "前", "後", "年度")
_LONGEST_NAME = 12


def compound_start(sentence: Sentence, head: int, opens_bunsetsu: Sequence[float], is_conjunct: Sequence[float]) -> int:
    """The last two are chances, for each word."""
    words, at = sentence.words, head
    while at and words[at].text in _TRAILING_SIGNS and words[at - 1].text[-1].isascii():
        at -= 1
    is_noun = words[at].is_nominal or words[at].pos == "接尾辞"
    while at and (sentence.ends[at - 1] == sentence.starts[at] or not _is_parted(sentence, at)):
        before = words[at - 1]
        if (
            before.text == ")"
            and words[at].pos == "接尾辞"
            and (name := _before_parenthesis(words, at - 1)) is not None
        ):
            at, is_noun = name, True  # 山田辰夫(やまだ・たつお)氏
            continue
        joins = before.text in _NAME_JOINERS and at > 1 and (words[at - 2].is_nominal or words[at - 2].pos == "接頭辞")
        if (opens_bunsetsu[at] >= 0.5 and not _trails(words, at - 1)) or (joins and is_conjunct[at - 2] > 0.5):
            break
        is_stem = words[at].pos == "接尾辞" and before.is_content
        if not (before.pos == "接頭辞" or is_stem or (is_noun and (before.is_nominal or joins))):
            break
        at -= 1
    return at + (words[at].text in _NAME_JOINERS and at < head)


def whole_noun(sentence: Sentence, first: int, last: int) -> tuple[int, int]:
    """A compound with what belongs to it: the rest of a date, a suffix, a sign, or the rest of a quoted name."""
    words = sentence.words
    while last + 1 < len(words) and sentence.ends[last] == sentence.starts[last + 1] and _trails(words, last):
        last += 1
    is_touching = first and sentence.ends[first - 1] == sentence.starts[first] and words[first].text[0].isascii()
    if is_touching and words[first - 1].text in _SIGNS and (first == 1 or not words[first - 2].text[-1].isascii()):
        first -= 1
    if last + 1 < len(words) and words[last + 1].text in "」』":
        for at in reversed(range(max(0, last - _LONGEST_NAME), first)):
            if words[at].text in OPENERS:
                return (at + 1, last) if words[at].text in "「『" else (first, last)
            if words[at].text in ("が", "を", "は", "、", "。", *CLOSERS):
                break
    return first, last


def balanced(words: Sequence[Word], start: int, first: int, last: int) -> tuple[int, int]:
    """A phrase from `start` that holds `first` to `last`, widened or cut so that each of its brackets has its mate."""
    opened: list[int] = []
    for at in range(start, last + 1):
        if words[at].text in OPENERS:
            opened.append(at)
        elif words[at].text in CLOSERS:
            if opened:
                opened.pop()
            elif start and words[start - 1].text in OPENERS:
                start -= 1
            else:
                start = min(at + 1, first)
    while opened and last + 1 < len(words) and words[last + 1].text in CLOSERS:
        opened.pop()
        last += 1
    if opened:
        return balanced(words, opened[-1] + 1, first, last) if opened[-1] < first else (start, last)
    while start < first and words[start].pos in ("助詞", "助動詞"):
        start += 1
    return start, last


def _before_parenthesis(words: Sequence[Word], closer: int) -> int | None:
    opener = next((at for at in reversed(range(max(1, closer - _LONGEST_NAME), closer)) if words[at].text == "("), None)
    return opener - 1 if opener and words[opener - 1].is_nominal else None


def _is_parted(sentence: Sentence, at: int) -> bool:
    """By a marker, other than ruby or a note."""
    gap = sentence.source[sentence.ends[at - 1] : sentence.starts[at]].strip()
    return bool(gap) and gap[0] not in "《|｜[［"


def _continues_date(before: Word, word: Word) -> bool:
    return before.text.endswith(_DATE_UNITS) and all(map(_DATE_PART.fullmatch, (before.text, word.text)))


def _trails(words: Sequence[Word], last: int) -> bool:
    word, following = words[last], words[last + 1]
    if following.text in _TRAILING_SIGNS:  # C++, but not A+B
        return word.text[-1].isascii() and not (last + 2 < len(words) and words[last + 2].text[0].encode().isalnum())
    is_unit = word.tag == "名詞-数詞" and "助数詞" in following.tag
    return is_unit or following.tag == "接尾辞-名詞的-副詞可能" or _continues_date(word, following)
