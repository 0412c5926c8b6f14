"""Bad input is one line each, and the rest goes on."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

Report = Callable[[str], None]


class InputError(Exception):
    """The message starts with the file and, where there is one, the line."""


@contextmanager
def reporting(name: str, report: Report) -> Iterator[None]:
    """Turns a failure to read or write this file into one report."""
    try:
        yield
    except BrokenPipeError:
        raise
    except InputError as error:
        report(str(error))
    except OSError as error:
        report(f"{name}: {error.strerror or error}")


def unknown(kind: str, name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, known, 1, 0.75)
    return f"unknown {kind} {name!r}; " + (f"did you mean {close[0]!r}?" if close else f"there are {', '.join(known)}")


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)
