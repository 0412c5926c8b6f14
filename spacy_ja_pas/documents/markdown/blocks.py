"""Find the paragraphs in which an author writes prose, and the code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.token import Token

from ...text.edits import replaced
from ...text.normalize import normalize
from ...text.protected import Range, is_inside, protected_ranges
from ..directives import DIRECTIVE
from ..enclosures import holds_prose
from ..problems import InputError
from ..prose import LINE_END, blank, line_starts, without_code_spans
from .parser import MOST_NESTING, parse_blocks

_SECTION_CHARACTERS = 50_000
_GLIMPSE = 2000
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n(?:.*?\n)??(?:\1|\.\.\.)[ \t]*(?=\r?\n|\Z)", re.DOTALL)
_ALERT = re.compile(r"\[!(\w+)\]")
_ALWAYS_PROSE = {"bullet_list_open", "ordered_list_open", "list_item_open", "footnote_reference_open", "paragraph_open"}
_SCRIPT = re.compile(r"^(?:import|export) (?:[^`\n]|`[^`]*`|\n(?![ \t]*\r?\n))*+", re.MULTILINE)  # in MDX
_OTHER_FENCE = re.compile(r"""^[ \t]*(([+@;%"'|^&.,/])\2{2,}+)(?P<opening>[^\r\n]*)""", re.MULTILINE)
_BLANK_NEXT_LINE = re.compile(r"[^\n]*\n[ \t]*\r?\n")


class Paragraph(NamedTuple):
    start: int
    text: str  # with spaces for its margins
    margins: list[Range]  # the indent and the > before each later line, in `text`

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Blocks:
    """Those of a section: from `start`, where a block starts, to `end`, where another does. Tokens take much memory."""

    def __init__(self, source: str, start: int, name: str) -> None:
        self.start = start
        length = _SECTION_CHARACTERS
        while not self._read(source, length):
            length *= 4
        for token in self._tokens:
            if token.map and token.level + token.nesting >= MOST_NESTING:
                line = len(LINE_END.findall(source, 0, start)) + token.map[0] + 1
                raise InputError(
                    f"{name}:{line}: lists or blocks are nested more than {MOST_NESTING // 2 - 1} levels deep"
                )

    def _read(self, source: str, length: int) -> bool:
        """Whether a section ends within this length."""
        text = source[self.start : self.start + length]
        if not self.start and (matter := _FRONT_MATTER.match(source)):
            text = blank(text[: matter.end()]) + text[matter.end() :]
        if is_cut := self.start + length < len(source):
            text = text[: text.rfind("\n") + 1]
        self._text = re.sub("[\0\v\f]", "\ufffd", text)
        self._lines = line_starts(self._text)
        self._tokens, self.definitions = parse_blocks(DIRECTIVE.sub(_as_html_comment, self._text))
        self.end = len(source)
        if not is_cut:
            return True
        # The last block may go on, so it is left to the next section.
        for at in range(len(self._tokens) - 1, 1, -1):
            token = self._tokens[at]
            if token.map and (token.level == 0 or (token.level, token.type) == (1, "list_item_open")):
                self.end = self.start + self._range(token)[0]
                if self.end > self.start and not _is_quoted(source, self.end):
                    del self._tokens[at:]
                    return True
        return False

    def without_code(self) -> str:
        code = (self._range(token) for token in self._tokens if token.type in ("fence", "code_block"))
        blanks = ((start, end, blank(self._text[start:end])) for start, end in code)
        return without_code_spans(replaced(self._text, blanks, 0, self.end - self.start))

    def paragraphs(self) -> Iterator[Paragraph]:
        is_prose = [True]  # for each block that is open
        for at, token in enumerate(self._tokens):
            if token.nesting > 0:
                is_prose.append(is_prose[-1] and self._holds_prose(at))
            elif token.nesting < 0:
                is_prose.pop()
            elif token.type == "inline" and is_prose[-1] and token.content.strip():
                yield self._paragraph(token)

    def _holds_prose(self, at: int) -> bool:
        token = self._tokens[at]
        if token.type == "blockquote_open":
            # A quotation is someone else's words, unless it is an alert.
            alert = _ALERT.match(self._tokens[at + 2].content) if at + 2 < len(self._tokens) else None
            return alert is not None and holds_prose(alert[1])
        if token.type == "admonition_open" or token.type.startswith("container_"):
            return holds_prose(token.info) or not _opens_fence(self._text, self._range(token)[0], token.info)
        return token.type in _ALWAYS_PROSE

    def _range(self, token: Token) -> Range:
        assert token.map
        return self._lines[token.map[0]], self._lines[token.map[1]]

    def _paragraph(self, token: Token) -> Paragraph:
        assert token.map
        margins = []
        for number, content in enumerate(token.content.split("\n"), token.map[0]):
            end = self._lines[number] + len(self._text[self._lines[number] : self._lines[number + 1]].rstrip())
            margins.append((self._lines[number], end - len(content.strip())))
        start = margins.pop(0)[1]
        text = replaced(self._text, ((*margin, " " * (margin[1] - margin[0])) for margin in margins), start, end)
        within = [(first - start, last - start) for first, last in margins if first < last]
        return Paragraph(self.start + start, text, within)


def foreign_blocks(source: str, without_code: str) -> Iterator[Range]:
    """What CommonMark takes for paragraphs, but is a script or lies in a fence of some other dialect."""
    yield from (script.span() for script in _SCRIPT.finditer(without_code))
    opened: dict[str, int] = {}
    for fence in _OTHER_FENCE.finditer(without_code):
        if fence[1] in opened and not fence["opening"].strip():
            yield opened.pop(fence[1]), fence.end()
        elif not holds_prose(fence["opening"]) and _opens_fence(source, fence.start(), fence["opening"]):
            opened.setdefault(fence[1], fence.start())


def _opens_fence(text: str, line_start: int, opening: str) -> bool:
    """A bare marker before a blank line is a divider, or closes something."""
    return bool(opening.strip()) or not _BLANK_NEXT_LINE.match(text, line_start)


def _is_quoted(source: str, at: int) -> bool:
    """The model leaves a quotation of several paragraphs alone only if it sees both ends."""
    before, after = normalize(source[max(0, at - _GLIMPSE) : at]).text, normalize(source[at : at + _GLIMPSE]).text
    return is_inside(protected_ranges(before + after), len(before))


def _as_html_comment(directive: re.Match[str]) -> str:
    """Of the same length, so that one in MDX's form is no words of a paragraph."""
    return f"<!--{blank(directive[0][4:-3])}-->" if directive[0].startswith("{") else directive[0]
