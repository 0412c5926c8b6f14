"""A row for each argument."""

from collections.abc import Iterable, Iterator
from typing import Any

from ...documents.records import Record
from ...documents.spreadsheets import csv_opening, csv_text
from ...results.frames import Frame
from ...results.streams import Passage

OPENING = csv_opening(
    """id predicate lemma nominal voice negated case argument phrase kind score
    predicate_start predicate_end argument_start argument_end
    norm tense modality is_main sentence_start sentence_end particle active_case name""".split()
)


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    for doc, offset, _ in passages:
        yield csv_text((record.id, *row) for frame in doc._.pas for row in _rows(frame, offset))


def _rows(frame: Frame, offset: int) -> Iterator[tuple[Any, ...]]:
    span, sentence = frame.predicate, frame.sentence
    predicate = span.text, frame.lemma, frame.nominal, frame.voice, frame.negated
    form = frame.norm, frame.tense, " ".join(frame.modality), frame.is_main
    for a in frame.arguments:
        place = ("", "") if a.start_char is None else (offset + a.start_char, offset + a.start_char + len(a.text))
        yield (
            *(*predicate, a.case, a.text, a.phrase.text if a.phrase else a.text, a.kind, a.score),
            *(offset + span.start_char, offset + span.end_char, *place),
            *(*form, offset + sentence.start_char, offset + sentence.end_char, a.particle, a.active_case, a.name),
        )
