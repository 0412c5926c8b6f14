"""Which of a sentence's omissions are written in, and with which particle."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from ..frames import Argument, Frame
from .clauses import Clauses, is_written
from .wording import SAME, THINKING, name_of

MIN_SCORE = 0.75
_REASONS = ("ので", "ため", "から", "のに", "後", "のち", "ところ")


class Insertion(NamedTuple):
    at: int  # an offset in the Doc's text
    text: str  # with its particle
    frame: Frame
    argument: Argument


def omitted(frame: Frame) -> Iterator[Argument]:
    """Its subject and object, if the sentence does not mention them and they are someone in particular."""
    for case in ("ガ", "ヲ"):
        if (argument := frame.get(case)) and (argument.kind == "inter_zero" or argument.exophor in ("著者", "読者")):
            yield argument


def insertions_in(clauses: Clauses, min_score: float, *, is_personal: bool) -> list[Insertion]:
    sentence = clauses.sentence
    found: list[Insertion] = []
    for frame in clauses.outer:
        for argument in omitted(frame):
            is_new = not _is_mentioned(argument, frame) and all(argument.name != i.argument.name for i in found)
            is_subject = argument.case == "ガ"
            if argument.score < min_score or not is_new or argument.exophor == "読者":
                continue
            conjuncts = [other for other in frame.arguments if other.case == argument.case]
            name = name_of(frame, conjuncts, sentence.source, is_personal=is_personal)
            if not name or name.strip("『』") in frame.sentence.text or (argument.exophor and not is_subject):
                continue
            at, particle = _subject(clauses, frame, argument) if is_subject else (clauses.place_of_object(frame), "を")
            if at is not None and not (is_subject and any(other.at == at for other in found)):
                found.append(Insertion(at, name + particle, frame, argument))
    return sorted(found, key=lambda insertion: insertion.at)


def _is_mentioned(argument: Argument, frame: Frame) -> bool:
    """By its own words, or as 同社 and the like. Any other mention may be what the sentence says that it is."""
    sentence, mentions = frame.sentence, argument.entity.mentions if argument.entity else ()
    first, last = (bisect_left(mentions, at, key=lambda span: span.start) for at in (sentence.start, sentence.end))
    return argument.text in sentence.text or any(SAME.fullmatch(span.text) for span in mentions[first:last])


def _subject(clauses: Clauses, frame: Frame, subject: Argument) -> tuple[int | None, str]:
    """Before the first predicate of the chain that shares it."""
    chain = [other for other in clauses.frames if (own := other.get("ガ")) and own.name == subject.name]
    if subject.exophor and frame.norm in THINKING and frame.get("ト"):
        # Further forward, 私は would be read as the subject of what is thought.
        start = frame.predicate.start_char
        return start if clauses.sentence.source[start - 1] == "と" else None, "は"
    at = clauses.opening(chain)
    if at is None:
        return None, ""
    end = frame.predicate.start_char
    # A topic that has no other part to play is the subject, whatever the model says.
    parts = {a.span.end_char for a in frame.arguments if a.span and is_written(a) and a.case != "ガ２"}
    topics = clauses.topics(at, end)
    if not parts.issuperset(topics) or (topics and subject.exophor):
        return None, ""
    last = chain[-1]
    is_dependent = not last.is_main and (
        "condition" in last.modality or clauses.sentence.source.startswith(_REASONS, last.predicate.end_char)
    )
    return at, "が" if (is_dependent and not subject.exophor) or topics else "は"
