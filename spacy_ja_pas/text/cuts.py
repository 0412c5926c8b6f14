"""Cut a long text between sentences into pieces that Sudachi accepts."""

import unicodedata
from collections.abc import Iterator

from .sentences import sentence_starts

# Sudachi takes 49,149 bytes, and 65,535 after its own normalisation.
_MOST_CHARACTERS = 12_000
_MOST_NORMALIZED_BYTES = 60_000
# A sentence end is certain only once any bracket before it has had room to close.
_LOOKAHEAD = 0.2


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Each piece with its offset. An empty text is one piece."""
    start = 0
    while True:
        window = text[start : start + _MOST_CHARACTERS]
        while len(unicodedata.normalize("NFKC", window).lower().encode(errors="replace")) > _MOST_NORMALIZED_BYTES:
            window = window[: len(window) // 2]
        if start + len(window) == len(text):
            yield start, window
            return
        cut = _best_cut(window)
        yield start, window[:cut]
        start += cut


def _best_cut(window: str) -> int:
    limit = int(len(window) * (1 - _LOOKAHEAD))
    starts = [(not is_quoted, at) for at, is_quoted in sentence_starts(window) if 0 < at <= limit]
    return max(starts, default=(False, limit))[1]
