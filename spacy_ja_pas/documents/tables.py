"""Rows under a header, whichever kind of file they come from."""

import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from .encodings import require_text
from .problems import InputError

_HEADER_SEARCH_ROWS = 20


class Row(NamedTuple):
    line: int  # the first that it takes up
    cells: list[str]

    @property
    def is_blank(self) -> bool:
        return not any(cell.strip() for cell in self.cells)

    @property
    def headings(self) -> list[str]:
        return [heading(cell) for cell in self.cells]

    def __str__(self) -> str:
        return ", ".join(filter(None, self.cells))[:200]


class Table(NamedTuple):
    header: Row
    rows: Iterator[Row]
    delimiter: str = ","


def heading(cell: str) -> str:
    """What headings are compared by: not letter case, width, spaces or line breaks."""
    return "".join(unicodedata.normalize("NFKC", cell).casefold().split())


def opening_rows(rows: Iterable[Row]) -> list[Row]:
    """Those among which the header is looked for."""
    return list(islice((row for row in rows if not row.is_blank), _HEADER_SEARCH_ROWS))


def find_header(opening: Iterable[Row], column: str) -> Row | None:
    """The first row that names the column. One that holds nothing else may be a title, so it comes last."""
    named = (row for row in opening if heading(column) in row.headings)
    return min(named, key=lambda row: (sum(map(bool, row.headings)) == 1, row.line, -len(row.cells)), default=None)


def missing_column(opening: list[Row], column: str, name: str) -> InputError:
    for row in opening:
        require_text("".join(row.cells), name, row.line)
    widest = max(opening, key=lambda row: len(row.cells), default=None)
    found = f"line {widest.line} has: {widest}" if widest else "it is empty"
    return InputError(f"{name}: no column {column!r} (see --column); {found}")


def column_index(header: Row, column: str, name: str) -> int:
    match header.headings.count(heading(column)):
        case 0:
            raise InputError(f"{name}:{header.line}: no column {column!r} among {header}")
        case 1:
            return header.headings.index(heading(column))
        case _:
            raise InputError(f"{name}:{header.line}: more than one column is named {column!r}; rename one")
