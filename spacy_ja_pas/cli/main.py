"""Arguments and exit status. Nothing heavy is imported until a command runs."""

import argparse
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version
from types import ModuleType

from ..documents.problems import InputError
from .messages import Problems, discard
from .options import analysis, refining

# As a shell reports death by SIGINT and by SIGPIPE.
_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(argv)
    if conflict := analysis.conflict(options) or refining.conflict(options):
        parser.error(conflict)
    problems = Problems()
    try:
        found = _imported(f"{__package__}.{options.command}").run(options, problems)
        sys.stdout.flush()
    except BrokenPipeError:
        discard(sys.stdout)
        return _PIPE_CLOSED
    except (InputError, OSError) as error:
        problems.report(str(error))
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 2 if problems.count else int(bool(found))


def _imported(name: str) -> ModuleType:
    """spaCy and torch make many objects that live to the end. Searching them for garbage only costs time."""
    if name not in sys.modules:
        gc.disable()
        try:
            import_module(name)
            gc.freeze()
        finally:
            gc.enable()
    return sys.modules[name]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="ja-pas",
        description="Japanese predicate-argument analysis, word order and commas.",
        epilog="Exit status: 0 fine, 1 --check found something, 2 error, 141 output closed before the end.",
    )
    parser.add_argument("--version", action="version", version=version("spacy_ja_pas"))
    commands = parser.add_subparsers(dest="command", required=True)
    analysis.add_commands(commands)
    refining.add_commands(commands)
    return parser
