"""The options of the commands that run ja_reorder_comma."""

import argparse
from typing import Literal

from ...reorder.modes import MODES
from .shared import add_model_options, add_shared

Action = Literal["print", "check", "diff", "fix", "interactive", "baseline"]


def add_commands(commands: argparse._SubParsersAction) -> None:
    refine = commands.add_parser(
        "refine",
        help="improve word order and commas in plain text and Markdown",
        epilog="Settings come from the nearest ja-pas.toml, or [tool.ja-pas] in pyproject.toml, above each file.",
    )
    action = refine.add_mutually_exclusive_group()
    action.add_argument("--check", action="store_true", help="list suggestions; exit status 1 if there is any")
    action.add_argument("--diff", action="store_true", help="print a patch that `git apply` takes")
    action.add_argument("--fix", action="store_true", help="change the files in place")
    action.add_argument("--interactive", "-i", action="store_true", help="ask about each change, and make it in place")
    refine.add_argument("--format", choices=("text", "github", "json", "sarif"), help="of --check, which it implies")
    refine.add_argument("--hints", action="store_true", help="also show what is not sure; it never fails the check")
    refine.add_argument("--baseline", metavar="FILE", help="pass over the findings that this file records")
    refine.add_argument("--update-baseline", action="store_true", help="record the present findings in the baseline")
    refine.add_argument(
        "--syntax", choices=("markdown", "text"), help="default: by the suffix; markdown for standard input"
    )
    refine.add_argument("--stdin-filename", metavar="NAME", help="treat standard input as this file")
    add_shared(refine)

    lsp = commands.add_parser("lsp", help="serve suggestions to an editor, over standard input and output")
    lsp.add_argument("--stdio", action="store_true", help="changes nothing; some editors pass it")
    add_model_options(lsp)
    for command in (refine, lsp):
        command.add_argument("--mode", choices=MODES, help="default: as in the settings, or else careful")


def action_of(options: argparse.Namespace) -> Action:
    if options.update_baseline:
        return "baseline"
    if options.diff or options.fix or options.interactive:
        return "diff" if options.diff else "fix" if options.fix else "interactive"
    return "check" if options.check or options.format or options.hints or options.baseline else "print"


def conflict(options: argparse.Namespace) -> str | None:
    if options.command != "refine":
        return None
    changes = options.diff or options.fix or options.interactive
    if options.format and (changes or options.update_baseline):
        return "--format goes with --check"
    if options.update_baseline and changes:
        return "--update-baseline changes only the baseline; run it by itself"
    if options.hints and action_of(options) not in ("check", "interactive"):
        return "--hints goes with --check or --interactive; a hint is never applied unasked"
    if options.stdin_filename and options.files and "-" not in options.files:
        return "--stdin-filename goes with standard input"
    return None
