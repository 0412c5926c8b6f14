"""A user's terms, which no edit may cut."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from ..text.normalize import normalize
from ..text.sentences import Sentence


class Terms:
    """Matched as the models read text, so width, spaces and line wraps make no difference."""

    def __init__(self, terms: Iterable[str] = ()) -> None:
        folded = sorted({_folded(term) for term in terms} - {""}, key=len, reverse=True)
        # In a lookahead, since two terms may overlap.
        self._pattern = re.compile(f"(?=({'|'.join(map(re.escape, folded))}))") if folded else None

    def cuts_inside(self, sentence: Sentence) -> Iterator[int]:
        """The offsets at which words meet inside a term."""
        if not self._pattern:
            return
        texts = [_folded(word.text) for word in sentence.words]
        ends = list(accumulate(map(len, texts)))
        for match in self._pattern.finditer("".join(texts)):
            for at in range(bisect_right(ends, match.start(1)), bisect_left(ends, match.end(1))):
                yield from (sentence.ends[at], sentence.starts[at + 1])


def _folded(text: str) -> str:
    return "".join(normalize(text).text.split()).replace(",", "、")
