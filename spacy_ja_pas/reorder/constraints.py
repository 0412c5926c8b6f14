"""What no mode may do, whatever the network says."""

import re

from ..text.protected import BRACKET, CLOSERS, URL
from .analysis import Analysis
from .draft import Comma

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_LINE_END = re.compile("[\n\r\v\f\x85\u2028\u2029]")
_DIVIDERS = {"。", "!", "?", ":", ";", "…", "‥", "→", "―", "—", "|"}


def is_editable(analysis: Analysis) -> bool:
    """Not a foreign sentence, nor one with a stray bracket, where no one can tell what is quoted."""
    draft = analysis.draft
    if len(analysis) < 2 or not any(_KANA.search(word.text) for word in reversed(draft.words)):
        return False
    return all(
        draft.is_protected(start) or draft.is_protected(start + 1)
        for word, start in zip(draft.words, draft.starts, strict=True)
        if word.is_symbol and (BRACKET.search(word.text) or word.text in '"`')
    )


def can_swap(analysis: Analysis, earlier: int, later: int) -> bool:
    """No protected text is cut or entered, and no whitespace or URL changes its place."""
    draft, source = analysis.draft, analysis.draft.sentence.source
    start, end = analysis.start(analysis.starts[earlier]), analysis.end_with_comma(later)
    cuts = (start, analysis.end(earlier), analysis.start(analysis.starts[later]), end)
    if any(map(draft.is_protected, cuts)):
        return False
    text = source[start:end]
    if not text.isprintable() and any(character <= " " or character.isspace() for character in text):
        return False
    # What opens or closes a wrapped line is also what shows that the line is wrapped.
    opens_wrapped_line = analysis.starts[earlier] and _LINE_END.search(
        source, analysis.end(analysis.starts[earlier] - 1), start
    )
    if " " in text or opens_wrapped_line or _LINE_END.search(source, end, analysis.start(later + 1)):
        return False
    words = range(analysis.bounds[analysis.starts[earlier]][0], analysis.bounds[later][1])
    if any(draft.words[at].text in _DIVIDERS and not draft.is_protected(draft.starts[at]) for at in words):
        return False
    return not URL.search("".join(draft.words[at].text for at in words))


def can_take_comma(analysis: Analysis, at: int) -> bool:
    """Whether the place after this bunsetsu is free to have a comma or not."""
    if at == len(analysis) - 1 or analysis.comma(at) is Comma.PINNED or analysis.draft.is_protected(analysis.end(at)):
        return False
    last = analysis.last_word(at)
    if analysis.comma(at) is Comma.FREE:
        return True
    touches_next = analysis.end(at) == analysis.start(at + 1)
    return touches_next and (not last.is_symbol or last.text in CLOSERS) and not last.text.isascii()
