"""The spaces that many writers put round Latin words, links and code."""

import re

from ...text.protected import CLOSERS, OPENERS
from ..draft import Comma
from ..parse import Parse

_SPACED_START = re.compile(f"[!-~{re.escape(OPENERS)}]")
_SPACED_END = re.compile(f"[!-~{re.escape(CLOSERS)}]")
_SPACED_AFTER = re.compile(r"(?:[!-~][ -~]*+|「[^」]*+」 )(?<= )")


def is_plain_join(parse: Parse, at: int) -> bool:
    """Whether nothing stands between this bunsetsu and the next, or only such a space."""
    gap, source = parse.gap_after(at), parse.draft.sentence.source
    if gap != " ":
        return not gap
    return bool(_SPACED_START.match(source, parse.start(at + 1)) or _SPACED_END.match(source, parse.end(at) - 1))


def space_between(parse: Parse, at: int, following: int, *, has_comma: bool) -> str:
    """What goes between two bunsetsu in the output, after the free comma that the first may have."""
    if following == at + 1 and has_comma == (parse.comma(at) is Comma.FREE):
        return parse.gap_after(at)
    if has_comma or parse.comma(at) is Comma.PINNED:
        return ""
    source, start = parse.draft.sentence.source, parse.start(following)
    if following and not parse.comma(following - 1):
        return parse.gap_after(following - 1) if _SPACED_START.match(source, start) else ""
    # No one puts a space after a comma or before a sentence, so the word's other side shows the style.
    return " " if _SPACED_AFTER.match(source, start, parse.end(following)) else ""
