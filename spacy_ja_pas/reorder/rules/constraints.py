"""What no mode may do, whatever the network says."""

import re
from collections.abc import Callable

from ...text.protected import BRACKET, CLOSERS
from ..draft import Comma
from ..parse import Parse
from ..transitions import Tree
from .spacing import is_plain_join

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_LAYOUT = re.compile(r"[^\S ]|[\x00-\x1f]")
_DIVIDERS = {"。", "!", "?", ":", ";", "…", "‥", "→", "―", "—", "|"}


def is_editable(parse: Parse) -> bool:
    """Not a foreign sentence, nor one with a stray bracket, where no one can tell what is quoted."""
    draft = parse.draft
    if len(parse) < 2 or not any(_KANA.search(word.text) for word in reversed(draft.words)):
        return False
    return all(
        draft.is_enclosed(start) or draft.is_enclosed(start + 1)
        for word, start in zip(draft.words, draft.starts, strict=True)
        if word.is_symbol and (BRACKET.search(word.text) or word.text in '"`')
    )


def can_take_comma(parse: Parse, at: int) -> bool:
    """Whether the place after this bunsetsu is free to have a comma or not."""
    if at == len(parse) - 1 or parse.comma(at) is Comma.PINNED or not _is_open(parse, at):
        return False
    last = parse.last_word(at)
    return parse.comma(at) is Comma.FREE or ((not last.is_symbol or last.text in CLOSERS) and not last.text.isascii())


class Walls:
    """Where a sentence's phrases cannot be parted, and what none may pass: line ends, note markers, colons."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self._parts: dict[int, bool] = {}
        self._walls: dict[int, bool] = {}

    def allow_swap(self, earlier: Tree, later: Tree) -> bool:
        first, last = min(earlier), later[-1]
        cuts = (first, earlier[-1] + 1, min(later), last + 1)
        if not all(self._remembered(self._parts, _can_part, at) for at in cuts):
            return False
        return not any(self._remembered(self._walls, _is_wall, at) for at in range(first, last + 1))

    def _remembered(self, known: dict[int, bool], question: Callable[[Parse, int], bool], at: int) -> bool:
        if at not in known:
            known[at] = question(self.parse, at)
        return known[at]


def _can_part(parse: Parse, at: int) -> bool:
    """Before this bunsetsu."""
    if at:
        return _is_open(parse, at - 1) and not _would_run_on(parse, at - 1)
    # A sentence that opens with a particle or a suffix leans on something that is no word: @tanaka さんに.
    return parse.words(0)[0].pos not in ("助詞", "接尾辞") and not parse.draft.is_protected(parse.start(0))


def _is_open(parse: Parse, at: int) -> bool:
    is_protected = parse.draft.is_protected
    return not is_protected(parse.end(at)) and not is_protected(parse.start(at + 1)) and is_plain_join(parse, at)


def _would_run_on(parse: Parse, at: int) -> bool:
    """A Latin word, a number or a URL would take in whatever came to follow it."""
    last = parse.last_word(at)
    if parse.comma(at) is Comma.PINNED:
        return False
    return last.text not in CLOSERS and (last.text.isascii() or parse.draft.is_enclosed(parse.end(at) - 1))


def _is_wall(parse: Parse, at: int) -> bool:
    draft = parse.draft
    if _LAYOUT.search(draft.sentence.source, parse.start(at), parse.start(at + 1)):
        return True
    words = range(*parse.bounds[at])
    if any(draft.gap_after(word) not in ("", " ") for word in words):
        return True
    if not is_plain_join(parse, at) and not draft.is_protected(parse.end(at)):
        return True
    return any(draft.words[word].text in _DIVIDERS and not draft.is_protected(draft.starts[word]) for word in words)
