"""Read CSV and TSV."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from more_itertools import peekable

from .problems import Report
from .tables import Row, Table, find_header, missing_column, opening_rows

_DELIMITERS = ",\t;|"
_OPENING_LINES = 1000


def read_delimited(lines: Iterator[str], column: str, name: str, report: Report) -> Table:
    """The row that names the column shows both the delimiter and where any title rows end."""
    csv.field_size_limit(2**31 - 1)
    opening = list(islice(lines, _OPENING_LINES))
    delimiters = sorted(_DELIMITERS, key=lambda delimiter: name.lower().endswith(".tsv") != (delimiter == "\t"))
    readings = {delimiter: opening_rows(_Reader(opening, delimiter, is_padded=True)) for delimiter in delimiters}
    every_row = list(chain.from_iterable(readings.values()))
    header = find_header(every_row, column)
    if header is None:
        raise missing_column(every_row, column, name)
    delimiter = next(delimiter for delimiter, rows in readings.items() if header in rows)
    # Spaces after a delimiter belong to the cell, unless the header is typed that way too.
    headings = next(csv.reader(opening[header.line - 1 :], delimiter=delimiter))[1:]
    is_padded = bool(headings) and all(cell.startswith(" ") for cell in headings)
    reader = _Reader(chain(opening[header.line - 1 :], lines), delimiter, is_padded, header.line)
    next(iter(reader))
    return Table(header, _sound_rows(reader, len(header.cells), name, report), delimiter)


def _sound_rows(reader: "_Reader", width: int, name: str, report: Report) -> Iterator[Row]:
    for row in reader:
        # TSV is often written with no quoting at all. In CSV, a bad quote leaves in doubt where the cell ends.
        if reader.is_verbatim and reader.delimiter != "\t" and (len(row.cells) != width or _has_quoted(row.cells)):
            report(f'{name}:{row.line}: bad quoting; close the cell\'s quotation mark, and write one inside it as ""')
        elif any(cell.strip() for cell in row.cells[width:]):
            report(f"{name}:{row.line}: {len(row.cells)} cells, but the header has {width}")
        else:
            yield row


def _has_quoted(cells: list[str]) -> bool:
    return any(cell.startswith('"') and cell.endswith('"') for cell in cells)


class _Reader:
    """Rows as a spreadsheet quotes them. A line that cannot start one is taken verbatim, and costs no later row."""

    def __init__(self, lines: Iterable[str], delimiter: str, is_padded: bool, first_line: int = 1) -> None:
        self.delimiter = delimiter
        self.is_verbatim = False  # of the latest row
        self._lines = peekable(lines)
        self._is_padded = is_padded
        self._line = first_line

    def __iter__(self) -> Iterator[Row]:
        while self._lines:
            taken: list[str] = []
            try:
                cells = self._split(self._taking(taken), csv.QUOTE_MINIMAL)
                self.is_verbatim = self._are_separate_rows(taken, cells)
            except csv.Error:
                self.is_verbatim = True
            if self.is_verbatim:
                self._lines.prepend(*taken[1:])
                del taken[1:]
                cells = self._split(taken, csv.QUOTE_NONE)
            self._line += len(taken)
            yield Row(self._line - len(taken), cells)

    def _taking(self, taken: list[str]) -> Iterator[str]:
        for line in self._lines:
            taken.append(line)
            yield line

    def _split(self, lines: Iterable[str], quoting: int) -> list[str]:
        dialect = {"delimiter": self.delimiter, "skipinitialspace": self._is_padded, "quoting": quoting}
        return next(csv.reader(lines, strict=True, **dialect))  # type: ignore[arg-type]

    def _are_separate_rows(self, lines: list[str], cells: list[str]) -> bool:
        """Whether two stray quotation marks in TSV only seem to enclose a cell: each line has all the tabs of a row."""
        if self.delimiter != "\t" or len(lines) == 1:
            return False
        tabs = {line.count("\t") for line in lines if line.strip()}
        return len(tabs) == 1 and any("\t" in cell for cell in cells)
