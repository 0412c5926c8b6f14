"""Stretches of normalised text that are one thing: no sentence ends in them and no rewrite enters them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence

Range = tuple[int, int]

OPENERS = "「『([{【〈《〔〖〘〝“‘«"
CLOSERS = "」』)]}】〉》〕〗〙〟”’»"
# Brackets further apart than this are more likely two stray ones than a pair.
_LONGEST_BRACKETED = 2000

_URL_CHARACTER = r"[!#-'*-;=?-Z_a-z~]"
_NOT_IN_PATH = r"\s\x00-\x7f、。「」『』"
URL = re.compile(
    rf"""(?:https?://|ftp://|www\.)(?:
        {_URL_CHARACTER}
        | \([^\s()]{{0,200}}\)
        | (?<=[/=\#_])[^{_NOT_IN_PATH}ぁ-ん][^{_NOT_IN_PATH}を]*    # a Japanese path or query
        | [、。](?!https?:|www\.)(?=[a-z0-9_/%?\#&])
    )+""",
    re.VERBOSE,
)
LITERAL = re.compile(
    rf"""(?<!`)(?P<ticks>`++)(?:[^\n]|\n(?!\ *\n)){{1,{_LONGEST_BRACKETED}}}?(?<!`)(?P=ticks)(?!`)
    | {URL.pattern}""",
    re.VERBOSE,
)
_NUMERAL = "[0-9〇一二三四五六七八九十百千万億兆]"
_OTHER = re.compile(
    rf"""{_NUMERAL}++(?:[,、.・:]{_NUMERAL}++)*
    | "[^"\n]{{1,500}}"
    | (?<![A-Za-z0-9])'[^'\n]{{1,500}}'(?![A-Za-z0-9])
    | <[^<>\n]{{1,500}}>""",
    re.VERBOSE,
)
BRACKET = re.compile(f"[{re.escape(OPENERS + CLOSERS)}]")


def protected_ranges(text: str) -> list[Range]:
    """Inline code, URLs, bracketed and quoted text, and numbers: sorted, with overlapping ones merged."""
    found = [match.span() for match in LITERAL.finditer(text)]
    # A bracket inside code or a URL pairs with nothing outside it.
    masked = LITERAL.sub(lambda match: "_" * len(match[0]), text) if found else text
    found += _bracketed(masked)
    found += (match.span() for match in _OTHER.finditer(masked) if len(match[0]) > 1)
    return _merged(found)


def is_inside(ranges: Sequence[Range], offset: int) -> bool:
    """Whether a cut at this offset would divide one of these sorted ranges."""
    index = bisect_left(ranges, (offset, offset)) - 1
    return index >= 0 and offset < ranges[index][1]


def _bracketed(text: str) -> Iterator[Range]:
    waiting: dict[str, list[int]] = {closer: [] for closer in CLOSERS}
    for bracket in BRACKET.finditer(text):
        if bracket[0] in OPENERS:
            waiting[CLOSERS[OPENERS.index(bracket[0])]].append(bracket.start())
        elif waiting[bracket[0]]:
            start = waiting[bracket[0]].pop()
            if bracket.end() - start <= _LONGEST_BRACKETED:
                yield start, bracket.end()


def _merged(ranges: Iterable[Range]) -> list[Range]:
    merged: list[Range] = []
    for start, end in sorted(ranges):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
