"""The output formats of `ja-pas analyze`."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from wcwidth import wcswidth

from ..pictures import PAGE_END, PAGE_START, render_body
from ..streams import Passage
from .files import BOM
from .knp import write_knp
from .problems import printable
from .records import Record

_CSV_HEADER = (
    "id,predicate,lemma,nominal,voice,negated,case,argument,phrase,kind,score,"
    "predicate_start,predicate_end,argument_start,argument_end"
)
_FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
_TABLE_HEADER = ("predicate", "case", "argument", "kind", "score")
_JSON_TEXT_CHUNK = 100_000


class Format(NamedTuple):
    write: Callable[[int, Record, Iterable[Passage]], Iterator[str]]  # one document, given its number
    opening: str = ""
    closing: str = ""


def _table(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    yield "\n" * (number > 1) + f"# {printable(str(record.id))}\n"
    for passage in passages:
        rows: list[tuple[str, ...]] = [_TABLE_HEADER]
        for frame in passage.doc._.pas:
            cells = [(a.case, printable(a.text), a.kind, f"{a.score:.2f}") for a in frame.arguments] or [("",) * 4]
            rows += ((printable(frame.predicate.text) * (at == 0), *cell) for at, cell in enumerate(cells))
        sizes = [[wcswidth(cell) for cell in row] for row in rows]
        widths = [max(column) + 2 for column in zip(*sizes, strict=True)]
        yield "".join(
            "".join(cell + " " * (width - own) for cell, own, width in zip(row, size, widths, strict=True)).rstrip()
            + "\n"
            for row, size in zip(rows, sizes, strict=True)
        )


def _jsonl(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    # Written in parts, so that a long document is never held as one object.
    yield f'{{"id": {_json(record.id)}, "text": "'
    for start in range(0, len(record.text), _JSON_TEXT_CHUNK):
        yield _json(record.text[start : start + _JSON_TEXT_CHUNK])[1:-1]
    yield '", "frames": ['
    separator = ""
    for passage in passages:
        if frames := [frame.to_dict(passage.offset) for frame in passage.doc._.pas]:
            yield separator + _json(frames)[1:-1]
            separator = ", "
    yield "]}\n"


def _json(value: Any) -> str:
    # Some readers of JSON Lines take these for line ends.
    return re.sub("[\x85\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", json.dumps(value, ensure_ascii=False))


def _csv(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    for doc, offset, _ in passages:
        buffer = io.StringIO()
        writer = csv.writer(buffer)
        for frame in doc._.pas:
            span = frame.predicate
            predicate = record.id, span.text, frame.lemma, frame.nominal, frame.voice, frame.negated
            for a in frame.arguments:
                place = (
                    ("", "") if a.start_char is None else (offset + a.start_char, offset + a.start_char + len(a.text))
                )
                cells = (*predicate, a.case, a.text, a.phrase.text if a.phrase else a.text, a.kind, a.score)
                writer.writerow((*map(_inert, cells), offset + span.start_char, offset + span.end_char, *place))
        yield buffer.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet shows a cell that starts with an apostrophe, and does not run it."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _html(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    for doc, offset, _ in passages:
        yield render_body(doc, f"d{number}", offset, title="" if offset else str(record.id))


FORMATS = {
    "table": Format(_table),
    "jsonl": Format(_jsonl),
    "csv": Format(_csv, f"{BOM}{_CSV_HEADER}\r\n"),  # without the BOM, Excel reads it as CP932
    "knp": Format(write_knp),
    "html": Format(_html, PAGE_START, PAGE_END),
}
