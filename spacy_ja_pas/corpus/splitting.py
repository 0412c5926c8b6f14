"""Make more arguments that are omitted across sentences, by ending a sentence at one of its clauses."""

import random
import re

from ..gold import Annotation

# 買って、 → 買った。 and 調査し、 → 調査した。
_CLAUSE_END = re.compile("(?:(?<=[っしいきえけげせねべめれ見出])て|(?<=ん)で|(?<=[一-鿿]{2}し)|(?<=され))、$")


def split_clauses(text: str, annotation: Annotation, rate: float, rng: random.Random) -> tuple[str, Annotation]:
    """Splits at one clause at most. The result is for training only: it has no bunsetsu trees."""
    phrases = annotation.phrases
    found = [
        (number, ending)
        for number, phrase in enumerate(phrases)
        if phrase.is_verbal
        and phrase.parent > number
        and phrases[phrase.parent].parent < 0
        and (ending := _CLAUSE_END.search(text, phrase.start, phrase.end))
    ]
    if not found or rng.random() >= rate:
        return text, annotation
    clause, ending = rng.choice(found)
    # An argument of the first half cannot be left behind in the second.
    if any(isinstance(r, int) and r > clause for slot in annotation.slots if slot.predicate <= clause for r in slot.gold):
        return text, annotation
    past = "だ。" if ending[0] == "で、" else "た。"
    growth = len(past) - len(ending[0])
    split = [
        phrase._replace(
            start=phrase.start + growth * (phrase.start >= ending.end()),
            end=phrase.end + growth * (phrase.end >= ending.end()),
            parent=-1 if number == clause else clause if number < clause < phrase.parent else phrase.parent,
        )
        for number, phrase in enumerate(phrases)
    ]
    return text[: ending.start()] + past + text[ending.end() :], Annotation(split, annotation.slots, [])
