"""Find the paragraphs in which an author writes prose, and the code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from markdown_it.token import Token

from ...text.edits import replaced
from ...text.protected import Range
from ..enclosures import holds_prose
from ..problems import InputError
from ..prose import blank, line_starts, without_code_spans
from .parser import MOST_NESTING, Definitions, parse_blocks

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
    def __init__(self, source: str, name: str) -> None:
        self.definitions: Definitions = {}
        self._text = re.sub("[\0\v\f]", "\ufffd", _FRONT_MATTER.sub(lambda matter: blank(matter[0]), source))
        self._lines = line_starts(self._text)
        self._tokens = parse_blocks(self._text, self.definitions)
        for token in self._tokens:
            if token.map and token.level + token.nesting >= MOST_NESTING:
                limit = f"more than {MOST_NESTING // 2 - 1} levels deep"
                raise InputError(f"{name}:{token.map[0] + 1}: lists or blocks are nested {limit}")
        code = (self._range(token) for token in self._tokens if token.type in ("fence", "code_block"))
        blanked = replaced(self._text, ((start, end, blank(self._text[start:end])) for start, end in code))
        self.without_code = without_code_spans(blanked)

    def paragraphs(self) -> Iterator[Paragraph]:
        is_prose = [True]  # for each block that is open
        for at, token in enumerate(self._tokens):
            if token.nesting > 0:
                is_prose.append(is_prose[-1] and self._holds_prose(at))
            elif token.nesting < 0:
                is_prose.pop()
            elif token.type == "inline" and is_prose[-1] and token.content.strip():
                yield self._paragraph(token)

    def foreign(self) -> Iterator[Range]:
        """What CommonMark takes for paragraphs, but is a script or lies in a fence of some other dialect."""
        scripts = _SCRIPT.finditer(self.without_code)
        yield from (script.span() for script in scripts)
        opened: dict[str, int] = {}
        for fence in _OTHER_FENCE.finditer(self.without_code):
            if fence[1] in opened and not fence["opening"].strip():
                yield opened.pop(fence[1]), fence.end()
            elif not holds_prose(fence["opening"]) and self._opens_fence(fence.start(), fence["opening"]):
                opened.setdefault(fence[1], fence.start())

    def _holds_prose(self, at: int) -> bool:
        token = self._tokens[at]
        if token.type == "blockquote_open":
            # A quotation is someone else's words, unless it is an alert.
            alert = _ALERT.match(self._tokens[at + 2].content) if at + 2 < len(self._tokens) else None
            return alert is not None and holds_prose(alert[1])
        if token.type == "admonition_open" or token.type.startswith("container_"):
            return holds_prose(token.info) or not self._opens_fence(self._range(token)[0], token.info)
        return token.type in _ALWAYS_PROSE

    def _opens_fence(self, line_start: int, opening: str) -> bool:
        """A bare marker before a blank line is a divider, or closes something."""
        return bool(opening.strip()) or not _BLANK_NEXT_LINE.match(self._text, line_start)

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
        return Paragraph(start, text, [(first - start, last - start) for first, last in margins if first < last])
