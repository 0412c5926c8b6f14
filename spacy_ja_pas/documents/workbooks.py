"""Read a sheet of an Excel or OpenDocument workbook."""

from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum

from .problems import InputError
from .tables import Row, Table, find_header, missing_column, opening_rows


def read_workbook(content: bytes, sheet: str | None, column: str, name: str) -> Table:
    """The sheet of this name, or else the one visible sheet that has the column."""
    try:
        return _table(CalamineWorkbook.from_filelike(BytesIO(content)), sheet, column, name)
    except PasswordError as error:
        raise InputError(f"{name}: locked with a password; save a copy without one") from error
    except CalamineError as error:
        raise InputError(f"{name}: cannot be read as a workbook: {error}") from error


def _table(workbook: CalamineWorkbook, sheet: str | None, column: str, name: str) -> Table:
    if sheet is not None and sheet not in workbook.sheet_names:
        raise InputError(f"{name}: no sheet {sheet!r} among {', '.join(workbook.sheet_names)}")
    visible = [about.name for about in workbook.sheets_metadata if about.visible == SheetVisibleEnum.Visible]
    tables, seen = {}, []
    for title in visible if sheet is None else [sheet]:
        rows = workbook.get_sheet_by_name(title, load_merged_cells=False)
        opening = opening_rows(_rows(rows))
        seen += opening
        if header := find_header(opening, column):
            tables[title] = Table(header, _rows(rows, after=header.line))
    if not tables:
        raise missing_column(seen, column, name)
    if len(tables) > 1:
        raise InputError(f"{name}: the sheets {', '.join(tables)} each have a column {column!r}; name one with --sheet")
    return tables.popitem()[1]


def _rows(sheet: CalamineSheet, after: int = 0) -> Iterator[Row]:
    rows: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for line, cells in enumerate(rows, 1):
        if line > after:
            yield Row(line, [_text(cell) for cell in cells])


def _text(cell: object) -> str:
    """As it would be saved in CSV, number formats aside."""
    if isinstance(cell, CellError):
        return cell.value
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
