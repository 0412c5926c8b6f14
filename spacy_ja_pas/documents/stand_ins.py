"""A text in which some stretches are shown as other words, with the way back to the source."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ..text.edits import replaced

_PARTICLE = re.compile("[ぁ-ん]{0,2}")


class StandIn(NamedTuple):
    start: int
    end: int
    words: str  # none, for what is hidden


class View:
    def __init__(self, source: str, stand_ins: Sequence[StandIn]) -> None:
        self.source = source
        self.text = replaced(source, stand_ins) if stand_ins else source
        self._stand_ins = stand_ins
        self._starts, self._ends = [], []  # of each stand-in, in `text`
        shift = 0
        for start, end, words in stand_ins:
            self._starts.append(start + shift)
            self._ends.append(start + shift + len(words))
            shift = self._ends[-1] - end

    def source_start(self, offset: int) -> int:
        """Where a stretch that starts here starts in the source: after what is hidden, before a stand-in it cuts."""
        passed = bisect_right(self._ends, offset)
        is_inside = passed < len(self._starts) and self._starts[passed] < offset
        return self._stand_ins[passed].start if is_inside else self._after(passed, offset)

    def source_end(self, offset: int) -> int:
        """Where a stretch that ends here ends in the source: before what is hidden, after a stand-in it cuts."""
        return self._after(bisect_left(self._starts, offset), offset)

    def cuts_stand_in(self, offset: int) -> bool:
        return self.source_start(offset) < self.source_end(offset)

    def restored(self, start: int, end: int, rearranged: str) -> str | None:
        """A rearrangement of `text[start:end]` in the source's terms, if each stand-in is plainly in it, and whole."""
        if self.cuts_stand_in(start) or self.cuts_stand_in(end):
            return None
        original = self.text[start:end]
        places = []
        for number in range(bisect_right(self._ends, start), bisect_left(self._starts, end)):
            stand_in = self._stand_ins[number]
            at = _place(stand_in.words, self._ends[number] - start, original, rearranged)
            if at is None:
                return None
            places.append((at, at + len(stand_in.words), self.source[stand_in.start : stand_in.end]))
        places.sort()
        if any(earlier[1] > later[0] for earlier, later in pairwise(places)):
            return None
        return replaced(rearranged, places)

    def _after(self, count: int, offset: int) -> int:
        return self._stand_ins[count - 1].end + max(0, offset - self._ends[count - 1]) if count else offset


def _place(words: str, end: int, original: str, rearranged: str) -> int | None:
    """Where the words that end at `end` went. If they are there twice, their particles tell them apart."""
    particle = _PARTICLE.match(original, end)
    for length in range(len(particle[0]) + 1 if particle and words else 0):
        key = words + original[end : end + length]
        if all(-1 < text.find(key) == text.rfind(key) for text in (original, rearranged)):
            return rearranged.find(key)
    return None
