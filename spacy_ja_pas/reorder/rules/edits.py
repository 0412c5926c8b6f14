"""Turn a finished derivation into edits of the source text."""

from collections.abc import Iterator, Mapping
from itertools import pairwise

from ...text.edits import Edit, EditKind
from ..draft import Comma
from ..parse import Parse
from ..transitions import State
from .spacing import space_between
from .verdicts import Verdict

Verdicts = Mapping[int, Verdict]  # by the bunsetsu that moves, or whose comma changes


def edits_of(parse: Parse, state: State, moved: Verdicts, punctuated: Verdicts, comma: str) -> Iterator[Edit]:
    """One edit for each stretch that was reordered, and one for each other comma."""
    order, source = state.order, parse.draft.sentence.source
    spaces = [space_between(parse, at, following, has_comma=at in state.commas) for at, following in pairwise(order)]

    def written(at: int) -> str:
        if at in state.commas and parse.comma(at) is Comma.FREE:
            return source[parse.start(at) : parse.end_with_comma(at)]
        return parse.text(at) + comma * (at in state.commas)

    for first, last in _stretches(parse, state, spaces):
        stretch = order[first : last + 1]
        kind: EditKind = "reorder" if any(at in moved for at in stretch) else "comma"
        verdicts = moved if kind == "reorder" else punctuated
        if found := [verdicts[at] for at in stretch if at in verdicts]:
            start, end = parse.start(first), parse.end_with_comma(last)
            text = "".join(written(order[place]) + spaces[place] for place in range(first, last)) + written(order[last])
            # A space that is new at an edge goes with the edit that called for it.
            if first and spaces[first - 1] != parse.gap_after(first - 1) and order[first] != first:
                text = spaces[first - 1] + text
            if last < len(spaces) and spaces[last] != parse.gap_after(last) and order[last + 1] == last + 1:
                text += spaces[last]
            if text != source[start:end]:
                rule, score, reason = max(found, key=lambda verdict: verdict.score)
                yield Edit(start, end, text, kind, round(score, 3), reason, rule)


def _stretches(parse: Parse, state: State, spaces: list[str]) -> Iterator[tuple[int, int]]:
    """The shortest runs that hold the same bunsetsu in the output as in the input, each as its first and last."""
    first = furthest = 0
    for last, at in enumerate(state.order[:-1]):
        furthest = max(furthest, at)
        # A Span can neither start nor end with a space, so an edit that drops one holds both its neighbours.
        drops_space = parse.gap_after(last) and not spaces[last]
        is_in_quotation = first < last and parse.draft.is_protected(parse.end(last))
        if furthest == last and not drops_space and not is_in_quotation:
            yield first, last
            first = last + 1
    yield first, len(parse) - 1
