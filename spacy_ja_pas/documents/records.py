"""Read the documents in a file: the whole file, its lines, JSON Lines, or a table's rows."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from .delimited import read_delimited
from .encodings import BOM, require_text
from .files import display_name, find_files, open_lines, read_bytes
from .problems import InputError, Report, reporting
from .tables import Table, column_index
from .workbooks import read_workbook

_TEXT_SUFFIXES, _JSON_SUFFIXES, _CSV_SUFFIXES = (".txt", ".md"), (".jsonl", ".ndjson"), (".csv", ".tsv")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON_TOKEN = re.compile(r"""(?P<string>"(?:[^"\\]++|\\.)*+")(?P<colon>\s*:\s*)?|[][{}]""")


class InLine(NamedTuple):
    end: str


class InJson(NamedTuple):
    before: str
    written: str  # the text, as a JSON string
    after: str


class InRow(NamedTuple):
    header: list[str] | None  # with a table's first row
    cells: list[str]
    at: int
    delimiter: str


class Record(NamedTuple):
    id: Any  # the user's, or else the record's place
    text: str
    home: Any = None  # InLine, InJson or InRow: what stands round a text that is not a whole file


@dataclass(frozen=True)
class Layout:
    """Where a file keeps its documents. With none of the first four, its suffix decides."""

    lines: bool = False
    field: str | None = None
    column: str | None = None
    sheet: str | None = None
    id: str | None = None
    encoding: str | None = None
    keeps_homes: bool = False  # for writing the file out again; a blank line is then a record too

    @property
    def suffixes(self) -> tuple[str, ...]:
        """Of the files that may have this layout."""
        if self.sheet:
            return _WORKBOOK_SUFFIXES
        if self.column:
            return _CSV_SUFFIXES + _WORKBOOK_SUFFIXES
        if self.field:
            return _JSON_SUFFIXES
        return _TEXT_SUFFIXES if self.lines else _TEXT_SUFFIXES + _JSON_SUFFIXES + _CSV_SUFFIXES + _WORKBOOK_SUFFIXES


def read_records(names: Sequence[str], layout: Layout, report: Report) -> Iterator[Record]:
    for path in find_files(names, layout.suffixes, report):
        with reporting(display_name(path), report):
            yield from _records(path, layout, report)


def _records(path: str, layout: Layout, report: Report) -> Iterator[Record]:
    name, column, field = display_name(path), layout.column or "text", layout.field or "text"
    suffix = suffix if (suffix := Path(path).suffix.lower()) in layout.suffixes else ""
    if layout.sheet or suffix in _WORKBOOK_SUFFIXES:
        table = read_workbook(read_bytes(path), layout.sheet, column, name)
        yield from _table_records(name, table, layout, report)
        return
    with open_lines(path, layout.encoding) as lines:
        if layout.column or suffix in _CSV_SUFFIXES:
            yield from _table_records(name, read_delimited(lines, column, name, report), layout, report)
        elif layout.field or suffix in _JSON_SUFFIXES:
            for number, line in _numbered(lines):
                with reporting(name, report):
                    record = _json_record(name, number, line, field, layout.id)
                    yield record._replace(home=_in_json(name, number, line, field)) if layout.keeps_homes else record
        elif layout.lines:
            for number, line in enumerate(lines, 1) if layout.keeps_homes else _numbered(lines):
                text = line.rstrip("\r\n")
                with reporting(name, report):
                    yield _record(name, number, None, text)._replace(home=InLine(line[len(text) :]))
        else:
            yield Record(name, require_text("".join(lines), name))


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _record(name: str, line: int, identifier: Any, text: str) -> Record:
    require_text(f"{text}{identifier}".replace("\n", ""), name, line)
    return Record(f"{name}:{line}" if identifier in (None, "") else identifier, text)


def _json_record(name: str, number: int, line: str, field: str, id_field: str | None) -> Record:
    place, line = f"{name}:{number}", line.removeprefix(BOM)
    try:
        row = json.loads(line)
    except (ValueError, RecursionError) as error:
        require_text(line, name, number)
        raise InputError(f"{place}: not JSON: {getattr(error, 'msg', error)}") from error
    if not isinstance(row, dict):
        raise InputError(f"{place}: not a JSON object")
    for wanted in (field, id_field):
        if wanted and wanted not in row:
            require_text(line, name, number)
            raise InputError(f"{place}: no field {wanted!r} among {', '.join(row)} (see --field and --id)")
    if not isinstance(row[field], str):
        raise InputError(f"{place}: field {field!r} is not a string")
    identifier = row.get(id_field or "id")
    if isinstance(identifier, float | list | dict):
        identifier = json.loads(line, parse_float=_number_or_text, parse_constant=str)[id_field or "id"]
    return _record(name, number, identifier, row[field])


def _in_json(name: str, number: int, line: str, field: str) -> InJson:
    """The object's last field of this name, which is the one that is read."""
    line = require_text(line.removeprefix(BOM), name, number)
    depth = start = 0
    for token in _JSON_TOKEN.finditer(line):
        if not token["string"]:
            depth += 1 if token[0] in "[{" else -1
        elif depth == 1 and token["colon"] and json.loads(token["string"]) == field:
            start = token.end()
    _, end = json.JSONDecoder().raw_decode(line, start)
    return InJson(line[:start], line[start:end], line[end:] + "\n" * (line[-1] not in "\r\n"))


def _number_or_text(written: str) -> float | str:
    """A number that a float would change, such as 1e400 or 1.10, stays as it was written."""
    return float(written) if repr(float(written)) == written else written


def _table_records(name: str, table: Table, layout: Layout, report: Report) -> Iterator[Record]:
    header = table.header
    text_at = column_index(header, layout.column or "text", name)
    id_at = header.headings.index("id") if "id" in header.headings else None
    if layout.id:
        id_at = column_index(header, layout.id, name)
    is_first = True
    for row in table.rows:
        # Tables that were joined end to end repeat their header.
        if row.is_blank or row.cells == header.cells:
            continue
        with reporting(name, report):
            if len(row.cells) <= max(text_at, id_at or 0):
                raise InputError(f"{name}:{row.line}: {len(row.cells)} cells, but the header has {len(header.cells)}")
            record = _record(name, row.line, None if id_at is None else row.cells[id_at], row.cells[text_at])
            if layout.keeps_homes:
                require_text("".join(header.cells + row.cells).replace("\n", ""), name, row.line)
                home = InRow(header.cells if is_first else None, row.cells, text_at, table.delimiter)
                record, is_first = record._replace(home=home), False
            yield record
