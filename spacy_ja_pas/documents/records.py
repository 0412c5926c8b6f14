"""Read the documents in a file: the whole file, its lines, JSON Lines or CSV."""

import csv
import json
from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from .files import BOM, display_name, find_files, open_text, require_text
from .problems import InputError, Problems

_JSON_SUFFIXES, _CSV_SUFFIXES, _TEXT_SUFFIXES = (".jsonl", ".ndjson"), (".csv", ".tsv"), (".txt", ".md")
_HEADER_SEARCH_LINES = 20


class Record(NamedTuple):
    id: Any  # the user's, or else the record's place
    text: str


def read_records(options: Namespace, problems: Problems) -> Iterator[Record]:
    layouts = (options.lines, _TEXT_SUFFIXES), (options.field, _JSON_SUFFIXES), (options.column, _CSV_SUFFIXES)
    is_chosen = any(chosen for chosen, _ in layouts)
    suffixes = [suffix for chosen, group in layouts if chosen or not is_chosen for suffix in group]
    for name in find_files(options.files, suffixes, problems):
        with problems.reporting(display_name(name)), open_text(name, options.encoding) as file:
            lines = chain([file.readline().removeprefix(BOM)], file)
            suffix = "" if is_chosen else Path(name).suffix.lower()
            if options.field or suffix in _JSON_SUFFIXES:
                yield from _json_records(name, lines, options.field or "text", options.id, problems)
            elif options.column or suffix in _CSV_SUFFIXES:
                yield from _csv_records(name, lines, options.column or "text", options.id, problems)
            elif options.lines:
                for number, line in _numbered(lines):
                    with problems.reporting(name):
                        yield _record(name, number, None, line.rstrip("\r\n"))
            else:
                yield Record(display_name(name), require_text("".join(lines), name))


def _numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _record(name: str, line: int, identifier: Any, text: str) -> Record:
    require_text(f"{text}{identifier}".replace("\n", ""), name, line)
    return Record(f"{display_name(name)}:{line}" if identifier in (None, "") else identifier, text)


def _json_records(
    name: str, lines: Iterable[str], field: str, id_field: str | None, problems: Problems
) -> Iterator[Record]:
    for number, line in _numbered(lines):
        place = f"{display_name(name)}:{number}"
        with problems.reporting(name):
            try:
                row = json.loads(line.removeprefix(BOM))
            except (ValueError, RecursionError) as error:
                raise InputError(f"{place}: not JSON: {getattr(error, 'msg', error)}") from error
            if not isinstance(row, dict):
                raise InputError(f"{place}: not a JSON object")
            for wanted in (field, id_field):
                if wanted and wanted not in row:
                    raise InputError(f"{place}: no field {wanted!r} among {', '.join(row)} (see --field and --id)")
            if not isinstance(row[field], str):
                raise InputError(f"{place}: field {field!r} is not a string")
            yield _record(name, number, row.get(id_field or "id"), row[field])


def _csv_records(
    name: str, lines: Iterator[str], column: str, id_column: str | None, problems: Problems
) -> Iterator[Record]:
    csv.field_size_limit(2**31 - 1)
    opening = list(islice(lines, _HEADER_SEARCH_LINES))
    header_line, delimiter, header = _find_header(name, opening, column)
    if id_column and _key(id_column) not in header:
        raise InputError(f"{display_name(name)}:{header_line}: no column {id_column!r} among {', '.join(header)}")
    text_at = header.index(_key(column))
    id_at = header.index(key) if (key := _key(id_column or "id")) in header else None
    reader = csv.reader(chain(opening[header_line:], lines), delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        number = header_line + reader.line_num + 1
        place = f"{display_name(name)}:{number}"
        with problems.reporting(name):
            try:
                row = next(reader, None)
            except csv.Error as error:
                last = header_line + reader.line_num
                raise InputError(f"{place}: bad quoting, up to line {last}: {error}") from error
            if row is None:
                return
            if not any(cell.strip() for cell in row):
                continue
            if len(row) <= max(text_at, id_at or 0) or any(row[len(header) :]):
                raise InputError(f"{place}: {len(row)} cells, but the header has {len(header)}")
            yield _record(name, number, None if id_at is None else row[id_at], row[text_at])


def _find_header(name: str, opening: list[str], column: str) -> tuple[int, str, list[str]]:
    """The line that names the column shows both the delimiter and where any title rows end."""
    for number, line in enumerate(opening, 1):
        splits = (
            (d, [_key(cell) for cell in next(csv.reader([line], delimiter=d, skipinitialspace=True), [])])
            for d in ",\t;|"
        )
        named = [(delimiter, cells) for delimiter, cells in splits if _key(column) in cells]
        if named:
            delimiter, cells = max(named, key=lambda split: len(split[1]))
            if cells.count(_key(column)) > 1:
                raise InputError(f"{display_name(name)}:{number}: more than one column is named {column!r}")
            return number, delimiter, cells
    first = next((line.strip() for line in opening if line.strip()), "")
    raise InputError(f"{display_name(name)}: no column {column!r} (see --column); the file starts: {first[:80]}")


def _key(heading: str) -> str:
    return heading.strip().casefold()
