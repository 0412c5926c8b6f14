"""Stretches of a file that no edit enters, moves or crosses. One that belongs to a neighbour takes that in too."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from ..text.protected import CLOSERS, OPENERS, Range
from .enclosures import comments, enclosures

# Whatever markup is made of. A lone sign inside a Latin word or after a number (Q&A, 5%) is only spelling.
SIGNS = r"(?:&\#?[A-Za-z0-9]{1,32};|[\#$%&*+<=>@\\^_{|}~]|-{2,}|:{2,}|/{2,}|;{2,}|'{2,})++"
_SIGNS = re.compile(rf"(?<=[A-Za-z0-9])[&+=@_~](?=[A-Za-z0-9])|(?<=\d)%(?!%)|(?P<signs>{SIGNS})")
_PUNCTUATION = f"、。，．・･､｡｢｣！？：；（）［］…‥〜～―—–‐－−／％＆＋＝×○●℃°￥¥€＄{OPENERS}{CLOSERS}"
_MARKS = "\u00ad\u0300-\u036f\u200b-\u200f\u2060\u3099-\u309c\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef"
# These say something about what comes before them: [^1], [@source], ★, an emoji.
_TRAILING = re.compile(rf"\[[\^@*][^\[\]\n]*\]|[^\w\s\x00-\x7f{_MARKS}{re.escape(_PUNCTUATION)}]+|([＋＝％])\1+")
_MIRRORED = str.maketrans("<>{}", "><}{")


class Walls:
    def __init__(self, ranges: Iterable[Range], outer: "Walls | None" = None) -> None:
        self._outer = outer
        self._starts = array("q")
        self._reaches = array("q")  # the furthest end of the walls so far
        for start, end in sorted(ranges):
            self._starts.append(start)
            self._reaches.append(max([end, *self._reaches[-1:]]))

    def block(self, start: int, end: int) -> bool:
        """Whether a change to this stretch, or an insertion if it is empty, would touch a wall."""
        return self._reach(end) > start

    def cover(self, start: int, end: int) -> bool:
        return self._reach(start + 1) >= end

    def _reach(self, before: int) -> int:
        count = bisect_left(self._starts, before)
        return max(self._reaches[count - 1] if count else -1, self._outer._reach(before) if self._outer else -1)


def with_neighbours(start: int, end: int) -> Range:
    return start - 1, end + 1


def with_previous(start: int, end: int) -> Range:
    return start - 1, end


def enclosing_walls(source: str, without_code: str) -> Iterator[Range]:
    """Those that may span paragraphs: enclosures and comments."""
    yield from (with_neighbours(*enclosure) for enclosure in enclosures(source, without_code))
    yield from (with_previous(*comment) for comment in comments(source, without_code))


def symbol_walls(text: str, offset: int = 0) -> Iterator[Range]:
    """Each run of symbols that is not prose's own, and all that lies between two like runs on a line."""
    for found in _TRAILING.finditer(text):
        yield with_previous(offset + found.start(), offset + found.end())
    for line in re.finditer("[^\r\n]+", text):
        opened: dict[str, int] = {}
        for run in _SIGNS.finditer(_TRAILING.sub(lambda found: " " * len(found[0]), line[0])):
            if signs := run["signs"]:
                at = offset + line.start() + run.start()
                start = opened.pop(signs[::-1].translate(_MIRRORED), at)
                if start == at and signs not in "#@":  # a hashtag or a mention closes nothing
                    opened[signs] = at
                yield with_neighbours(start, at + len(signs))
