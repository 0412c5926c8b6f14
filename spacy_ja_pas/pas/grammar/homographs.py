"""Words that Sudachi may misread, and that only the arguments can settle."""

from collections.abc import Sequence

from ...text.words import Word
from .predicates import Predicate
from .voice import Fillers

HOMOGRAPHS = {"行っ"}


def with_settled_lemma(predicate: Predicate, fillers: Fillers) -> Predicate:
    """行った is 行う with an event as its object, and 行く with a goal and no object."""
    if "ヲ" in fillers:
        head = fillers["ヲ"].head
        return predicate._replace(lemma="行う", norm="行う") if head and "サ変" in head.tag else predicate
    return predicate._replace(lemma="行く", norm="行く") if "ニ" in fillers or "ヘ" in fillers else predicate


def may_end_in_quoting(words: Sequence[Word], predicate: Predicate) -> bool:
    """Sudachi often takes the と of 払うと発表した for a condition."""
    return words[predicate.last].text == "と"
