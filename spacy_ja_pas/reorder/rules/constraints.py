"""What no mode may do, whatever the network says."""

import re

from ...text.protected import BRACKET, CLOSERS, URL
from ..draft import Comma
from ..parse import Parse

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_LINE_END = re.compile("[\n\r\v\f\x85\u2028\u2029]")
_DIVIDERS = {"。", "!", "?", ":", ";", "…", "‥", "→", "―", "—", "|"}


def is_editable(parse: Parse) -> bool:
    """Not a foreign sentence, nor one with a stray bracket, where no one can tell what is quoted."""
    draft = parse.draft
    if len(parse) < 2 or not any(_KANA.search(word.text) for word in reversed(draft.words)):
        return False
    return all(
        draft.is_protected(start) or draft.is_protected(start + 1)
        for word, start in zip(draft.words, draft.starts, strict=True)
        if word.is_symbol and (BRACKET.search(word.text) or word.text in '"`')
    )


def can_swap(parse: Parse, earlier: int, later: int) -> bool:
    """No protected text is cut or entered, and no whitespace or URL changes its place."""
    draft, source = parse.draft, parse.draft.sentence.source
    start, end = parse.start(parse.starts[earlier]), parse.end_with_comma(later)
    cuts = (start, parse.end(earlier), parse.start(parse.starts[later]), end)
    if any(map(draft.is_protected, cuts)):
        return False
    text = source[start:end]
    if not text.isprintable() and any(character <= " " or character.isspace() for character in text):
        return False
    # What opens or closes a wrapped line is also what shows that the line is wrapped.
    opens_wrapped_line = parse.starts[earlier] and _LINE_END.search(source, parse.end(parse.starts[earlier] - 1), start)
    if " " in text or opens_wrapped_line or _LINE_END.search(source, end, parse.start(later + 1)):
        return False
    words = range(parse.bounds[parse.starts[earlier]][0], parse.bounds[later][1])
    if any(draft.words[at].text in _DIVIDERS and not draft.is_protected(draft.starts[at]) for at in words):
        return False
    return not URL.search("".join(draft.words[at].text for at in words))


def can_take_comma(parse: Parse, at: int) -> bool:
    """Whether the place after this bunsetsu is free to have a comma or not."""
    if at == len(parse) - 1 or parse.comma(at) is Comma.PINNED or parse.draft.is_protected(parse.end(at)):
        return False
    last = parse.last_word(at)
    if parse.comma(at) is Comma.FREE:
        return True
    touches_next = parse.end(at) == parse.start(at + 1)
    return touches_next and (not last.is_symbol or last.text in CLOSERS) and not last.text.isascii()
