"""The options of the commands that run ja_pas_context."""

import argparse

from ..formats import FORMATS
from .shared import add_shared, count_of


def add_commands(commands: argparse._SubParsersAction) -> None:
    analyze = commands.add_parser("analyze", help="find who did what to whom, omitted arguments included")
    analyze.add_argument("--format", choices=FORMATS, default="table")
    analyze.add_argument("--id", metavar="NAME", help="the field or column with each record's id (default: id)")
    _add_reading(analyze)

    restore = commands.add_parser("restore", help="print the input with omitted subjects and objects written in")
    restore.add_argument(
        "--syntax", choices=("markdown", "text"), help="of a whole file; default: markdown by the suffix, or else text"
    )
    restore.set_defaults(id=None)
    _add_reading(restore)


def _add_reading(command: argparse.ArgumentParser) -> None:
    layout = command.add_mutually_exclusive_group()
    layout.add_argument("--lines", action="store_true", help="each line is a document")
    layout.add_argument("--field", metavar="NAME", help="read JSON Lines; the text is in this field (*.jsonl: text)")
    layout.add_argument(
        "--column", metavar="NAME", help="read a table; the text is in this column (*.csv, *.tsv, *.xlsx: text)"
    )
    command.add_argument("--sheet", metavar="NAME", help="of a workbook (default: the one that has the column)")
    command.add_argument(
        "--speakers", action="store_true", default=None, help="read a line such as 田中：… as that speaker's turn"
    )
    command.add_argument(
        "--context-sentences", type=count_of(0), metavar="N", help="previous sentences to look back at"
    )
    command.add_argument("--jobs", "-j", type=count_of(1), default=1, metavar="N", help="worker processes (default: 1)")
    add_shared(command)


def conflict(options: argparse.Namespace) -> str | None:
    if options.command not in ("analyze", "restore"):
        return None
    if options.sheet and (options.lines or options.field):
        return "--sheet goes with --column"
    if options.command == "restore" and options.syntax and (options.lines or options.field or options.column):
        return "--syntax goes with whole files"
    return None
