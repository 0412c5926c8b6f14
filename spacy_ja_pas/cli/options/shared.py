"""Options that several commands take."""

import argparse
import codecs
from collections.abc import Callable


def add_shared(command: argparse.ArgumentParser) -> None:
    command.add_argument("files", nargs="*", metavar="FILE", help="files or folders; none, or -, is standard input")
    command.add_argument(
        "--encoding", type=_encoding, help="default: detect UTF-8, UTF-16, CP932, EUC-JP or ISO-2022-JP"
    )
    add_model_options(command)


def add_model_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--min-score", type=_probability, metavar="P", help="leave out whatever scores less")
    command.add_argument(
        "--model",
        metavar="PIPELINE",
        help="trf for the transformer component, or a spaCy pipeline with weights of your own",
    )


def count_of(least: int) -> Callable[[str], int]:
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
