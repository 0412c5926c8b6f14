"""The options of the commands that run ja_pas_context."""

import argparse

from ..formats import FORMATS
from .shared import add_shared, count_of


def add_commands(commands: argparse._SubParsersAction) -> None:
    analyze = commands.add_parser("analyze", help="find who did what to whom, omitted arguments included")
    analyze.add_argument("--format", choices=FORMATS, default="table")
    layout = analyze.add_mutually_exclusive_group()
    layout.add_argument("--lines", action="store_true", help="each line is a document")
    layout.add_argument("--field", metavar="NAME", help="read JSON Lines; the text is in this field (*.jsonl: text)")
    layout.add_argument(
        "--column", metavar="NAME", help="read a table; the text is in this column (*.csv, *.tsv, *.xlsx: text)"
    )
    analyze.add_argument("--sheet", metavar="NAME", help="of a workbook (default: the one that has the column)")
    analyze.add_argument("--id", metavar="NAME", help="the field or column with each record's id (default: id)")
    analyze.add_argument(
        "--speakers", action="store_true", default=None, help="read a line such as 田中：… as that speaker's turn"
    )
    analyze.add_argument(
        "--context-sentences", type=count_of(0), metavar="N", help="previous sentences to look back at"
    )
    analyze.add_argument("--jobs", "-j", type=count_of(1), default=1, metavar="N", help="worker processes (default: 1)")
    add_shared(analyze)


def conflict(options: argparse.Namespace) -> str | None:
    if options.command == "analyze" and options.sheet and (options.lines or options.field):
        return "--sheet goes with --column"
    return None
