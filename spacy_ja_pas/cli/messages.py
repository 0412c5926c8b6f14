"""What the command says on standard error."""

import os
import sys
from typing import TextIO

from tqdm import tqdm

from ..documents.problems import printable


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
