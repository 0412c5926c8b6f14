"""New neighbours can turn emphasis off, or text into a list item. Find the edits that do neither."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence

from ...text.edits import Edit, replaced
from .inline import Construct
from .parser import Definitions, parse_blocks, parse_inline
from .remembering import remembered


@remembered
def harmless(
    text: str, edits: tuple[Edit, ...], found: tuple[Construct, ...], definitions: Definitions
) -> Sequence[Edit]:
    """Those of a paragraph's edits that leave it rendering as it does, in time linear in its length."""

    def inline(applied: Sequence[Edit], start: int = 0, end: int | None = None) -> Counter[object]:
        tokens = parse_inline(replaced(text, applied, start, end), definitions)
        return Counter((token.type, token.content, str(token.attrs)) for token in tokens if token.type != "text")

    def whole(applied: Sequence[Edit]) -> object:
        unindented = re.sub(r"(?<=[\r\n]) +", "", replaced(text, applied))
        return [token.type for token in parse_blocks(unindented)[0]], inline(applied)

    before = whole([])
    if whole(edits) == before:
        return edits
    kept = []
    for start, end, near in _neighbourhoods(edits, found):
        if inline(near, start, end) == inline([], start, end):
            kept += near
    return kept if whole(kept) == before else []


def _neighbourhoods(edits: Sequence[Edit], found: Sequence[Construct]) -> list[tuple[int, int, list[Edit]]]:
    """Each edit with the constructs that it touches and a character more; those that overlap become one."""
    groups: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        first = bisect_left(found, edit.start, key=lambda construct: construct.end)
        last = bisect_right(found, edit.end, key=lambda construct: construct.start)
        touched: list[Edit | Construct] = [edit, *found[first:last]]
        start, end = max(0, min(part.start for part in touched) - 1), max(part.end for part in touched) + 1
        near: list[Edit] = []
        if groups and start < groups[-1][1]:
            start, _, near = groups.pop()
        near.append(edit)
        groups.append((start, end, near))
    return groups
