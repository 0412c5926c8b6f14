"""A row for each argument, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...documents.files import BOM
from ...documents.records import Record
from ...results.streams import Passage

_CSV_HEADER = (
    "id,predicate,lemma,nominal,voice,negated,case,argument,phrase,kind,score,"
    "predicate_start,predicate_end,argument_start,argument_end,"
    "norm,tense,modality,is_main,sentence_start,sentence_end,particle,active_case,name"
)
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
OPENING = f"{BOM}{_CSV_HEADER}\r\n"  # without the BOM, Excel reads it as CP932


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    for doc, offset, _ in passages:
        buffer = io.StringIO()
        writer = csv.writer(buffer)
        for frame in doc._.pas:
            span = frame.predicate
            predicate = record.id, span.text, frame.lemma, frame.nominal, frame.voice, frame.negated
            form = (
                frame.norm,
                frame.tense,
                " ".join(frame.modality),
                frame.is_main,
                offset + frame.sentence.start_char,
                offset + frame.sentence.end_char,
            )
            for a in frame.arguments:
                place = (
                    ("", "") if a.start_char is None else (offset + a.start_char, offset + a.start_char + len(a.text))
                )
                cells = (*predicate, a.case, a.text, a.phrase.text if a.phrase else a.text, a.kind, a.score)
                offsets = offset + span.start_char, offset + span.end_char, *place
                writer.writerow(map(_inert, (*cells, *offsets, *form, a.particle, a.active_case, a.name)))
        yield buffer.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet shows a cell that starts with an apostrophe, and does not run it."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
