"""What the command says on standard error, and colour."""

import os
import sys
from enum import IntEnum
from typing import TextIO

from tqdm import tqdm

from ..documents.problems import printable


class Style(IntEnum):
    BOLD = 1
    DIM = 2
    RED = 31
    GREEN = 32
    YELLOW = 33
    CYAN = 36


def wants_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: str, style: Style, colour: bool) -> str:
    return f"\x1b[{style:d}m{text}\x1b[0m" if colour else text


class Problems:
    def __init__(self) -> None:
        self.count = 0

    def report(self, problem: str) -> None:
        self.count += 1
        say(f"ja-pas: {problem}")


def say(message: str) -> None:
    """The work goes on even if no one is listening."""
    try:
        tqdm.write(printable(message), file=sys.stderr)
    except BrokenPipeError:
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Send the rest of a closed pipe's output nowhere, or Python would complain again as it flushes at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
