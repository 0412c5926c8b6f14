"""`ja-pas refine --interactive`: ask about each suggestion."""

import sys
import unicodedata

from ..documents.findings import Finding, Suggestions, findings
from ..documents.pages import Page
from ..documents.problems import printable
from ..text.edits import Edit
from .messages import Style, paint, wants_colour

_GLIMPSE = 40
_QUESTION = "Apply? [y]es, [n]o, [d]ismiss with a comment, [a]ll sure ones in this file, [q]uit: "
_ANSWERS = ("yes", "no", "dismiss", "all", "quit")


class Interview:
    def __init__(self) -> None:
        self.is_over = False

    def chosen(self, page: Page, found: Suggestions) -> tuple[list[Edit], list[Edit]]:
        """The edits that the user accepts, and the comments that dismiss others."""
        accepted: list[Edit] = []
        comments: list[Edit] = []
        answer = ""
        for (edit, is_hint), finding in zip(found.in_order(), findings(page, found), strict=True):
            if (accepted and edit.start < accepted[-1].end) or (answer == "all" and is_hint):
                continue
            if answer != "all":
                _show(page, edit, finding)
                answer = _ask()
            if answer == "quit":
                self.is_over = True
                break
            if answer == "dismiss":
                comments.append(page.dismissing(edit))
            elif answer != "no":
                accepted.append(edit)
        return accepted, comments


def _show(page: Page, edit: Edit, found: Finding) -> None:
    colour = wants_colour(sys.stderr)
    before = printable(page.source[edit.start - min(_GLIMPSE, found.column - 1) : edit.start])
    after = printable(f"{page.source[edit.end : edit.end + _GLIMPSE]}\n".splitlines()[0])
    print(
        "",
        paint(printable(f"{found.file}:{found.line}:{found.column}"), Style.BOLD, colour)
        + f": {'hint' if found.hint else found.kind} [{found.rule}]",
        f"- {before}{paint(printable(found.text), Style.RED, colour)}{after}",
        f"+ {before}{paint(printable(found.replacement), Style.GREEN, colour)}{after}",
        printable(found.reason),
        sep="\n",
        file=sys.stderr,
    )


def _ask() -> str:
    """The end of the input quits. A Japanese input method types ｙ, which does as well as y."""
    while True:
        print(_QUESTION, end="", file=sys.stderr, flush=True)
        line = sys.stdin.buffer.readline().decode(errors="replace")
        if not (line and sys.stdin.isatty()):
            print(file=sys.stderr)
        typed = unicodedata.normalize("NFKC", line or "quit").strip().lower()
        if answer := next((answer for answer in _ANSWERS if typed in (answer, answer[0])), None):
            return answer
