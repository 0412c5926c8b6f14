"""Comments that speak to the checker: `off`, `on`, and `ignore`, which dismisses the next finding."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..reorder.rules.names import RULES
from ..text.edits import Edit
from ..text.protected import Range
from .enclosures import BLANK_LINE
from .problems import unknown

# In HTML's form or in MDX's, and loosely, so that a misspelt one is found. A remark about the tool is none.
DIRECTIVE = re.compile(
    r"""(?:<!--|\{/\*)\s*+
    (?P<body>ja[-_ ]?pas(?=\s*+[-_:：]|\s++(?:[a-z-]++\s*+(?:>|-->|\*/)|(?:ignore|disable|off)\b)).{0,500}?)
    \s*(?:-->|\*/\})""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_WELL_FORMED = re.compile(
    r"ja-pas[\s:]+(?:(?P<switch>off|on)|ignore(?P<rules>(?:[\s,]+[a-z][\w-]*+)*)\s*(?:「(?P<words>.+)」)?)", re.ASCII
)
_BEFORE_TEXT = re.compile(r"(?:[\s>]++|<!--.{0,500}?-->|\{/\*.{0,500}?\*/\}){0,200}+", re.DOTALL)
_PLAIN_WORDS = re.compile(r"[\w、，]{1,40}")
_QUOTABLE = re.compile(r"[\w \u3000、，。．！？・（）「」『』]")  # nothing that could end a comment or start markup
_LONGEST_QUOTE = 100
_FURTHEST_DISMISSED = 50_000  # keeps the work linear in a text without blank lines


class Mistake(NamedTuple):
    start: int
    end: int
    message: str


class _Dismissal(NamedTuple):
    start: int
    end: int  # of the paragraph that follows; so a comment that outlives its finding hides none further on
    rules: list[str]
    words: str


class Directives:
    def __init__(self, source: str, without_code: str) -> None:
        self.comments: list[Range] = []
        self.switched_off: list[Range] = []
        self.mistakes: list[Mistake] = []
        self._source = source
        self._dismissals: list[_Dismissal] = []
        off = None
        for comment in DIRECTIVE.finditer(without_code):
            self.comments.append(comment.span())
            if not (read := _WELL_FORMED.fullmatch(comment["body"])):
                advice = "write `ja-pas: off`, `ja-pas: on`, or `ja-pas: ignore` and any rules"
                self.mistakes.append(Mistake(*comment.span(), f"unknown directive {comment['body']!r}; {advice}"))
            elif not read["switch"]:
                self._add_dismissal(comment.span(), read["rules"].replace(",", " ").split(), read["words"] or "")
            elif read["switch"] == "off" and off is None:
                off = comment.start()
            elif read["switch"] == "on" and off is not None:
                self.switched_off.append((off, comment.end()))
                off = None
        if off is not None:
            self.switched_off.append((off, len(source) + 1))

    def _add_dismissal(self, comment: Range, rules: list[str], words: str) -> None:
        self.mistakes += (Mistake(*comment, unknown("rule", rule, RULES)) for rule in rules if rule not in RULES)
        before = _BEFORE_TEXT.match(self._source, comment[1])
        assert before
        furthest = before.end() + _FURTHEST_DISMISSED
        blank = BLANK_LINE.search(self._source, before.end(), furthest)
        self._dismissals.append(_Dismissal(comment[1], blank.start() if blank else furthest, rules, words))

    def dismissed(self, sure: Sequence[Edit], hints: Sequence[Edit]) -> set[Edit]:
        """Each comment takes one: a hint only if there is no other, so that showing hints changes no verdict."""
        taken: set[Edit] = set()
        # Those that quote their finding choose first.
        for dismissal in sorted(self._dismissals, key=lambda dismissal: not dismissal.words):
            candidates = (edit for edits in (sure, hints) for edit in self._meant(dismissal, edits))
            if edit := next((edit for edit in candidates if edit not in taken), None):
                taken.add(edit)
        return taken

    def _meant(self, dismissal: _Dismissal, edits: Sequence[Edit]) -> Iterator[Edit]:
        first, last = (bisect_left(edits, at, key=lambda edit: edit.end) for at in (dismissal.start, dismissal.end + 1))
        for edit in (edits[at] for at in range(first, last)):
            if edit.rule in (dismissal.rules or [edit.rule]) and _quotes(dismissal.words, self._source, edit):
                yield edit


def _quotes(words: str, source: str, edit: Edit) -> bool:
    """Whether the words start with the finding, or end in it."""
    return (
        source.startswith(words, edit.start) or source.find(words, max(0, edit.start + 1 - len(words)), edit.end) >= 0
    )


def dismissal(source: str, at: int, edit: Edit, name: str) -> str:
    """The comment that, written at this offset of a file of this name, dismisses this finding."""
    words = _telling_words(source, at, edit)
    body = f"ja-pas: ignore {edit.rule}" + f" 「{words}」" * bool(words)
    return f"{{/* {body} */}}" if name.lower().endswith(".mdx") else f"<!-- {body} -->"


def _telling_words(source: str, at: int, edit: Edit) -> str:
    """The finding's words, with as much of the text beside them as tells them from the same words further up."""
    runs = _PLAIN_WORDS.finditer(source, edit.start, edit.end)
    if not (longest := max(runs, key=lambda run: len(run[0]), default=None)):
        return ""
    start, end = longest.span()
    while source.find(source[start:end], at, end - 1) >= 0 and end - start < _LONGEST_QUOTE:
        if end == longest.end() and _QUOTABLE.match(source, start - 1):
            start -= 1
        elif start == edit.start and _QUOTABLE.match(source, end):
            end += 1
        else:
            break
    return source[start:end]
