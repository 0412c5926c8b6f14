"""Sentence ends that have no full stop: an emoji, laughter, an ellipsis, or a space after です."""

import re
from collections.abc import Iterator, Sequence

from .markers import MASK, Marker
from .normalize import JAPANESE
from .words import Word, split_words

_PAUSE = re.compile(
    rf"(?<=[ぁ-んー])(?:[…‥~]+|\.{{3,}}|・{{3,}}|(?<=です|ます|した|せん|さい|すね|すよ|すか) (?= *[{JAPANESE}]))"
)
_CONTINUES = re.compile(
    r"[\s\0]*(?:$|[、。!?」』)…‥~ー]|って|ので|のに|けど|など|なんて|です|と(?!ころ|ても|にかく|りあえず|くに|っても)|[がをしの](?![ぁ-ん]))"
)
_GLIMPSE = 12


def informal_ends(text: str, markers: Sequence[Marker]) -> Iterator[int]:
    """`text` has its markers masked."""
    pauses = [Marker(*pause.span(), "pause") for pause in _PAUSE.finditer(text)]
    for start, end, kind in (*markers, *pauses):
        if kind in ("note", "ruby") or _CONTINUES.match(text, end):
            continue
        words, _ = split_words(text[max(0, start - _GLIMPSE) : start].replace(MASK, " ").rstrip(" ~ーっ…"))
        if not words or (kind == "pause" and words[-1].form.startswith("連体") and text[start] == " "):
            continue
        # After a noun, an emoji is as often a picture of it: ケーキ🍰買った.
        is_flourish = kind == "emoticon" or (kind == "emoji" and text[end].isspace())
        if _may_end_sentence(words[-1]) or (kind != "pause" and _may_end_exclamation(words[-1], is_flourish)):
            yield end


def _may_end_sentence(word: Word) -> bool:
    return word.form.startswith(("終止", "連体", "命令", "意志")) or word.tag == "助詞-終助詞"


def _may_end_exclamation(word: Word, is_flourish: bool) -> bool:
    return word.pos in ("感動詞", "形状詞") or "形状詞" in word.tag or (is_flourish and word.is_nominal)
