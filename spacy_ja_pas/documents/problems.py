"""Report bad input, one line each, and go on with the rest."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class InputError(Exception):
    """The message starts with the file and, where there is one, the line."""


class Problems:
    def __init__(self) -> None:
        self.count = 0

    def report(self, problem: object) -> None:
        self.count += 1
        tqdm.write(f"ja-pas: {printable(str(problem))}", file=sys.stderr)

    @contextmanager
    def reporting(self, name: str) -> Iterator[None]:
        """Turns a failure to read or write this file into one line."""
        try:
            yield
        except BrokenPipeError:
            raise
        except InputError as error:
            self.report(error)
        except OSError as error:
            self.report(f"{name}: {error.strerror or error}")


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
