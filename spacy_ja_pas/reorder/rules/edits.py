"""Turn a finished derivation into edits of the source text, each with its reason."""

from collections.abc import Iterator, Sequence

from ...text.edits import Edit
from ..draft import Comma
from ..parse import Parse
from ..transitions import State
from .policies import Scores

_LONGEST_QUOTE = 14


def edits_of(parse: Parse, state: State, moved: Scores, punctuated: Scores, comma: str) -> Iterator[Edit]:
    """One edit for each stretch that was reordered, and one for each other comma."""
    order = state.order

    def written(at: int) -> str:
        if at in punctuated:
            return parse.text(at) + comma * (at in state.commas)
        return parse.draft.sentence.source[parse.start(at) : parse.end_with_comma(at)]

    first = furthest = 0
    for last, at in enumerate(order):
        furthest = max(furthest, at)
        if furthest > last:
            continue
        stretch = order[first : last + 1]
        place = parse.start(first), parse.end_with_comma(last), "".join(map(written, stretch))
        if len(stretch) > 1 and place[2] != parse.draft.sentence.source[place[0] : place[1]]:
            score = max(moved.get(bunsetsu, 0) for bunsetsu in stretch)
            yield Edit(*place, "reorder", round(score, 3), _reason_to_move(parse, order, stretch, moved))
        elif len(stretch) == 1 and at in punctuated:
            yield Edit(*place, "comma", round(punctuated[at], 3), _reason_to_punctuate(parse, at))
        first = last + 1


def _reason_to_move(parse: Parse, order: Sequence[int], stretch: Sequence[int], moved: Scores) -> str:
    at = max((bunsetsu for bunsetsu in stretch if bunsetsu in moved), key=lambda b: order.index(b) - b)
    head = parse.heads[at]
    distance = parse.start(head) - parse.end_with_comma(at)
    own, far = _quote(parse, at), _quote(parse, head)
    return f"{own}が係り先の{far}から{distance}字離れています。近くに置くと読みやすくなります。"


def _reason_to_punctuate(parse: Parse, at: int) -> str:
    own, head = _quote(parse, at), _quote(parse, parse.heads[at])
    is_adjacent = parse.heads[at] == at + 1
    if parse.comma(at) is Comma.FREE:
        return (
            f"{own}は直後の{head}に係るので、読点は要りません。"
            if is_adjacent
            else f"{own}の後は読点がなくても読めます。"
        )
    if is_adjacent:
        return f"{own}の後に読点を打つと、切れ目が分かります。"
    return f"{own}は離れた{head}に係ります。読点を打つと切れ目が分かります。"


def _quote(parse: Parse, at: int) -> str:
    text = "".join(word.text for word in parse.words(at)).rstrip("。!?")
    return f"「{text}」" if len(text) <= _LONGEST_QUOTE else f"「…{text[-_LONGEST_QUOTE:]}」"
