"""Compare a sentence's parse with a fresh parse of its reordered form."""

from collections.abc import Sequence

from ..parse import Parse

_GREATEST_FALL = 0.6  # in the chance of any arc


def is_read_as_meant(parse: Parse, order: Sequence[int], result: Parse) -> bool:
    """Whether the same words make the same bunsetsu, and nothing is drawn to a new head."""
    if list(order) == list(range(len(parse))):
        return True
    if [_spelling(parse, at) for at in order] != [_spelling(result, at) for at in range(len(result))]:
        return False
    place = {at: place for place, at in enumerate(order)}
    return all(
        result.chance_of(place[at], place[head]) >= parse.head_chances[at] - _GREATEST_FALL
        for at, head in enumerate(parse.heads[:-1])
    )


def _spelling(parse: Parse, at: int) -> str:
    return "".join(word.text for word in parse.words(at))
