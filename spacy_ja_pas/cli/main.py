"""Arguments and exit status. Nothing heavy is imported until a command runs."""

import argparse
import codecs
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.metadata import version

from ..documents.problems import InputError
from ..reorder.modes import MODES
from .formats import FORMATS
from .messages import Problems, discard
from .reports import REPORTS

# As a shell reports death by SIGINT and by SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    if options.command == "refine" and options.format and (options.diff or options.fix):
        parser.error("--format goes with --check")
    if options.command == "analyze" and options.sheet and (options.lines or options.field):
        parser.error("--sheet goes with --column")
    problems = Problems()
    try:
        found = import_module(f"{__package__}.{options.command}").run(options, problems)
        sys.stdout.flush()
    except BrokenPipeError:
        discard(sys.stdout)
        return _PIPE_CLOSED
    except (InputError, OSError) as error:
        problems.report(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 2 if problems.count else int(bool(found))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ja-pas",
        description="Japanese predicate-argument analysis, word order and commas.",
        epilog="Exit status: 0 fine, 1 --check found something, 2 error, 141 output closed before the end.",
    )
    parser.add_argument("--version", action="version", version=version("spacy_ja_pas"))
    commands = parser.add_subparsers(dest="command", required=True)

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
    analyze.add_argument("--context-sentences", type=_count(0), metavar="N", help="previous sentences to look back at")
    analyze.add_argument("--jobs", "-j", type=_count(1), default=1, metavar="N", help="worker processes (default: 1)")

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

    for command in (analyze, refine):
        command.add_argument("files", nargs="*", metavar="FILE", help="files or folders; none, or -, is standard input")
        command.add_argument(
            "--encoding", type=_encoding, help="default: detect UTF-8, UTF-16, CP932, EUC-JP or ISO-2022-JP"
        )
        command.add_argument("--min-score", type=_probability, metavar="P", help="leave out whatever scores less")
        command.add_argument(
            "--model",
            metavar="PIPELINE",
            help="trf for the transformer component, or a spaCy pipeline with weights of your own",
        )
    return parser


def _count(least: int) -> Callable[[str], int]:
    def count(value: str) -> int:
        if int(value) < least:
            raise argparse.ArgumentTypeError(f"must be {least} or more")
        return int(value)

    return count


def _probability(value: str) -> float:
    if not 0 <= float(value) <= 1:
        raise argparse.ArgumentTypeError("must be between 0 and 1")
    return float(value)


def _encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except LookupError:
        raise argparse.ArgumentTypeError(f"unknown encoding: {name}") from None
