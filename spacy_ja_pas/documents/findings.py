"""Which of the model's suggestions stand, and where they are."""

from bisect import bisect_right
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..text.edits import Edit
from .baselines import Baseline
from .pages import Page
from .prose import line_starts


class Suggestions(NamedTuple):
    """Each in text order. The sure ones never overlap."""

    sure: list[Edit]
    hints: list[Edit]

    def in_order(self) -> list[tuple[Edit, bool]]:
        """Each with whether it is a hint."""
        return sorted([*((edit, False) for edit in self.sure), *((hint, True) for hint in self.hints)])


class Finding(NamedTuple):
    """Lines and columns count from 1, columns in characters. An edit never holds a line end."""

    file: str
    line: int
    column: int
    end_column: int  # just past the text
    text: str
    replacement: str
    kind: str
    score: float
    reason: str
    rule: str
    hint: bool


def standing(page: Page, found: Suggestions, ignore: Collection[str], baseline: Baseline | None) -> Suggestions:
    """Those that no setting, comment or baseline puts aside."""
    wanted = [[edit for edit in edits if edit.rule not in ignore] for edits in found]
    dismissed = page.directives.dismissed(*wanted)
    sure, hints = ([edit for edit in edits if edit not in dismissed] for edits in wanted)
    return Suggestions(baseline.new_among(page.name, page.source, sure) if baseline else sure, hints)


def findings(page: Page, found: Suggestions) -> Iterator[Finding]:
    lines = line_starts(page.source)
    for edit, is_hint in found.in_order():
        line = bisect_right(lines, edit.start)
        column, text = edit.start - lines[line - 1] + 1, page.source[edit.start : edit.end]
        verdict = edit.kind, edit.score, edit.reason, edit.rule
        yield Finding(page.name, line, column, column + len(text), text, edit.replacement, *verdict, is_hint)
