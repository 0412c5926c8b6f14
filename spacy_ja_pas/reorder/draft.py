"""A sentence as the network reads it: words, with the commas taken out and noted beside them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import compress

from ..nn.chive import load_vectors
from ..text.protected import CLOSERS, OPENERS, is_inside
from ..text.sentences import Sentence
from ..text.words import Word

COMMAS = "、，"


class Comma(IntEnum):
    NONE = 0
    FREE = 1  # a mode may remove it
    PINNED = 2  # it stays with its word


@dataclass(frozen=True, slots=True)
class Draft:
    sentence: Sentence
    words: list[Word]
    starts: list[int]
    ends: list[int]  # past a pinned comma, but not a free one
    commas: list[Comma]
    term_cuts: frozenset[int]  # the offsets at which words meet inside a user's term

    def __len__(self) -> int:
        return len(self.words)

    @classmethod
    def of(cls, sentence: Sentence, term_cuts: Iterable[int] = ()) -> "Draft":
        kept = [word.text != "、" for word in sentence.words]
        kept[0] = True
        words = list(compress(sentence.words, kept))
        starts, ends = list(compress(sentence.starts, kept)), list(compress(sentence.ends, kept))
        draft = cls(sentence, words, starts, ends, [Comma.NONE] * len(words), frozenset(term_cuts))
        for taken_out, at in enumerate(at for at, is_kept in enumerate(kept) if not is_kept):
            before = at - taken_out - 1
            if not draft.commas[before] and draft._is_free(at):
                draft.commas[before] = Comma.FREE
            else:
                draft.commas[before], draft.ends[before] = Comma.PINNED, sentence.ends[at]
        return draft

    def sizes(self, ends: Sequence[int]) -> Counter[int]:
        """The number of words in each bunsetsu that has any. A word belongs to the one it ends in."""
        return Counter(bisect_left(ends, min(end, ends[-1])) for end in self.ends)

    def is_protected(self, offset: int) -> bool:
        """Whether no edit may cut the text at this offset."""
        return offset in self.term_cuts or self.is_enclosed(offset)

    def is_enclosed(self, offset: int) -> bool:
        """Whether a cut at this offset would fall inside a quotation, a URL, code or a number."""
        return is_inside(self.sentence.protected, offset)

    def gap_after(self, at: int) -> str:
        """What stands between this word, with its comma, and the next: spaces, a note marker, an emoji."""
        return self.sentence.source[self.ends[at] + (self.commas[at] is Comma.FREE) : self.starts[at + 1]]

    def _is_free(self, at: int) -> bool:
        sentence = self.sentence
        start, end = sentence.starts[at], sentence.ends[at]
        if at + 1 == len(sentence) or sentence.source[start:end] not in COMMAS or self.is_protected(start):
            return False
        if end in self.term_cuts:
            return False
        if sentence.ends[at - 1] != start or sentence.starts[at + 1] != end:
            return False
        before, after = sentence.words[at - 1], sentence.words[at + 1]
        if before.is_symbol or (after.is_symbol and after.text not in OPENERS):
            return before.text in CLOSERS and after.is_content and not after.is_nominal
        # Without it, two nouns would run together into one.
        opens_noun = after.is_nominal or after.pos == "接頭辞"
        return not (before.is_nominal and opens_noun and not before.tag.endswith("副詞可能"))

    def may_start_bunsetsu(self, at: int) -> bool:
        word, before = self.words[at], self.words[at - 1]
        if self.starts[at] < self.ends[at - 1]:  # both come from one character, such as ㈱
            return False
        if "`" in (before.text, word.text) and self.is_enclosed(self.starts[at]):  # a backtick goes with its code
            return False
        # Sudachi cuts some compounds, such as 消しゴム, into a verb and a noun. The word vectors know them whole.
        if (
            before.pos == "動詞"
            and before.form == "連用形-一般"
            and word.is_nominal
            and load_vectors().has(before.text + word.text)
        ):
            return False
        return before.text not in OPENERS and word.text not in CLOSERS and word.tag != "補助記号-句点"
