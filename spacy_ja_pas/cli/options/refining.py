"""The options of the commands that run ja_reorder_comma."""

import argparse

from ...reorder.modes import MODES
from ..reports import REPORTS
from .shared import add_shared


def add_commands(commands: argparse._SubParsersAction) -> None:
    refine = commands.add_parser("refine", help="improve word order and commas in plain text and Markdown")
    refine.add_argument("--mode", choices=MODES, help="default: careful")
    action = refine.add_mutually_exclusive_group()
    action.add_argument("--check", action="store_true", help="list suggestions; exit status 1 if there is any")
    action.add_argument("--diff", action="store_true", help="print a patch that `git apply` takes")
    action.add_argument("--fix", action="store_true", help="change the files in place")
    refine.add_argument("--format", choices=REPORTS, help="of --check, which it implies")
    refine.add_argument(
        "--syntax", choices=("markdown", "text"), help="default: by the suffix; markdown for standard input"
    )
    add_shared(refine)


def conflict(options: argparse.Namespace) -> str | None:
    if options.command == "refine" and options.format and (options.diff or options.fix):
        return "--format goes with --check"
    return None
