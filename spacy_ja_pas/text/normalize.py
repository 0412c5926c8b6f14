"""Fold the many ways of typing a text into one, remembering where each character came from."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

JAPANESE = "ぁ-ゖァ-ヺー々〆㐀-鿿\U00020000-\U0003134f"

_INVISIBLE = "\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2064\ufe00-\ufe0f\ufeff\U000e0000-\U000e01ef"
_MARKS = f"\u0300-\u036f\u3099\u309a\uff9e\uff9f{_INVISIBLE}"
# NFKC would turn … into full stops and ① into a bare digit, so they count as plain.
_PLAIN = f"\n -~、。「」『』・…‥①-⑳{JAPANESE}"
_CLUSTER = re.compile(f"\r\n|[^\r\n][{_MARKS}]+|[^{_PLAIN}]")
_DROPPED = re.compile(f"[{_INVISIBLE}]")
_REPLACED = {
    **dict.fromkeys([*range(0x20), *range(0x7F, 0xA0)], " "),
    **dict.fromkeys(map(ord, "\n\r\v\f\x85\u2028\u2029"), "\n"),
    **dict.fromkeys(range(0xD800, 0xE000), "\ufffd"),
    ord("〜"): "~",
}

_BEFORE = f"[{JAPANESE}」』】〉》]"
# What counts as Japanese punctuation, by the character that was typed. The patterns see folded text.
_PUNCTUATION = {
    ",": re.compile(rf"(?<={_BEFORE}),|,(?= ?[{JAPANESE}「『])"),
    "，": re.compile(r"(?<!\d),|,(?!\d{3}(?!\d))"),
    ".": re.compile(rf"(?<={_BEFORE})\.(?![A-Za-z0-9.])"),
    "．": re.compile(r"(?<![A-Za-z0-9.])\.(?!\.)|(?<!\.)(?<!^\d)(?<!^\d\d)\.(?![A-Za-z0-9.])", re.MULTILINE),
}


@dataclass(frozen=True, slots=True)
class Normalized:
    """`text[i]` stands for `source[starts[i]:ends[i]]`."""

    text: str
    starts: list[int]
    ends: list[int]


def normalize(source: str) -> Normalized:
    """NFKC, with one kind of space and line end, no invisible characters, and 、。 for Japanese commas and stops."""
    parts: list[str] = []
    starts: list[int] = []
    ends: list[int] = []

    def copy(start: int, end: int) -> None:
        parts.append(source[start:end])
        starts.extend(range(start, end))
        ends.extend(range(start + 1, end + 1))

    done = 0
    for cluster in _CLUSTER.finditer(source):
        copy(done, cluster.start())
        folded = _fold(cluster[0])
        done = cluster.end()
        parts.append(folded)
        starts += [cluster.start()] * len(folded)
        ends += [done] * len(folded)
    copy(done, len(source))
    text = "".join(parts)

    def punctuate(mark: re.Match[str]) -> str:
        pattern = _PUNCTUATION.get(source[starts[mark.start()]])
        if pattern and pattern.match(text, mark.start()):
            return "、" if mark[0] == "," else "。"
        return mark[0]

    return Normalized(re.sub("[,.]", punctuate, text), starts, ends)


@lru_cache(maxsize=4096)
def _fold(cluster: str) -> str:
    if cluster == "\r\n":
        return "\n"
    return unicodedata.normalize("NFKC", _DROPPED.sub("", cluster)).translate(_REPLACED)
