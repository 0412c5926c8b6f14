"""Write CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Any

from .encodings import BOM

_FORMULA = re.compile(r"(?!-\d+(?:\.\d+)?\Z)(?:[\t\r\n]|\s*[-=+@－＝＋＠])")  # but not a negative number


def csv_opening(header: Iterable[str]) -> str:
    return BOM + csv_text([header])  # without the BOM, Excel reads it as CP932


def csv_text(rows: Iterable[Iterable[Any]], delimiter: str = ",") -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(map(_inert, row) for row in rows)
    return buffer.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet shows a cell that starts with an apostrophe, and does not run it."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
