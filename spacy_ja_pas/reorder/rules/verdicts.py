"""What a rule says about a change."""

import re
from math import exp, log
from typing import NamedTuple

from ..parse import Parse

_LONGEST_QUOTE = 60
_WRAP = re.compile(r"\s*[\r\n]\s*")


class Verdict(NamedTuple):
    rule: str
    score: float
    reason: str


def quote(parse: Parse, at: int, first: int | None = None) -> str:
    """The bunsetsu from `first` to `at` as the source has them, with the whole of a short quotation that they cut."""
    draft = parse.draft
    start, last = parse.start(at if first is None else first), parse.bounds[at][1] - 1
    while last > parse.bounds[at][0] and draft.words[last].text in "。!?":
        last -= 1
    end = draft.ends[last]
    for opening, closing in draft.sentence.protected:
        if opening < end and start < closing and closing - opening <= _LONGEST_QUOTE:
            start, end = min(start, opening), max(end, closing)
    return f"「{_WRAP.sub('', draft.sentence.source[start:end]).rstrip('、，,')}」"


def probability(logit: float) -> float:
    return 1 / (1 + exp(min(-logit, 50)))


def log_odds(chance: float) -> float:
    return log((chance + 1e-6) / (1 - chance + 1e-6))
