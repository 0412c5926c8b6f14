"""A row for each frame, with a column for each case of the active clause."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from ...documents.records import Record
from ...documents.spreadsheets import csv_opening, csv_text
from ...results.frames import Frame
from ...results.relations import CASES
from ...results.streams import Passage

_FIRST_CASES = ("ガ", "ヲ", "ニ", "時間", "マデニ")
_CASES = (*_FIRST_CASES, *(case for case in CASES if case not in _FIRST_CASES))
_HEADINGS = {"時間": "time", "マデニ": "deadline"}

OPENING = csv_opening(
    [
        *"id sentence predicate norm negated tense modality is_main".split(),
        *(_HEADINGS.get(case, case) for case in _CASES),
        *"voice nominal predicate_start".split(),
    ]
)


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    for doc, offset, _ in passages:
        text_of = cache(lambda sentence: sentence.text)  # once for all its frames
        yield csv_text((record.id, text_of(frame.sentence), *_cells(frame, offset)) for frame in doc._.pas)


def _cells(frame: Frame, offset: int) -> Iterator[Any]:
    yield from (frame.predicate.text, frame.norm, frame.negated, frame.tense, " ".join(frame.modality), frame.is_main)
    names: dict[str | None, dict[str, None]] = {}
    for argument in sorted(frame.arguments, key=lambda argument: argument.start_char or 0):
        names.setdefault(argument.active_case, {})[argument.name] = None
    yield from ("、".join(names.get(case, ())) for case in _CASES)
    yield from (frame.voice, frame.nominal, offset + frame.predicate.start_char)
