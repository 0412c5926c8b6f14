"""Show the rewriter only the prose of a Markdown file, and carry its edits back without changing the structure."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from ..text.edits import Edit, replaced
from .prose import SWITCH, Prose, line_starts

_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\r?\n(?:.*?\n)??(?:\1|\.\.\.)[ \t]*(?=\r?\n|\Z)", re.DOTALL)
_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_MATH = re.compile(r"\$\$.{1,2000}?\$\$|\$[^\s$](?:[^$\n]{0,200}[^\s$])?\$", re.DOTALL)
_NOT_A_LETTER = re.compile(r"[\W_]")
# Invisible to the models. A stand-in is padded with one, and ends with another that tells it from its like.
_PADDING, _FIRST_DIGIT, _DIGITS = "\u200b", 0xE0100, 240
_STAND_IN = re.compile("「\\w*\u200b*[\U000e0100-\U000e01ef]+」|〓[\U000e0100-\U000e01ef]")


@dataclass
class _Paragraph:
    start: int
    end: int
    markup: dict[str, str] = field(default_factory=dict)  # by its stand-in


class MarkdownProse(Prose):
    """`shown` is as long as the source. Each link, emphasis or code span is a quotation in it, so it moves whole."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._references: dict[str, Any] = {}
        self._paragraphs: list[_Paragraph] = []
        self.switches = []
        text = _FRONT_MATTER.sub(lambda match: re.sub(r"[^\r\n]", " ", match[0]), source).replace("\0", "\ufffd")
        lines = line_starts(text)
        shown = []
        tokens = _parser().parse(text, self._references)
        quotes = 0
        for previous, token in zip([None, *tokens], tokens, strict=False):
            quotes += token.nesting if token.tag == "blockquote" else 0
            if token.map is None or token.type not in ("inline", "html_block"):
                continue
            start, end = lines[token.map[0]], lines[token.map[1]]
            if token.type == "html_block":
                self.switches += SWITCH.finditer(text, start, end)
            elif previous and previous.type == "paragraph_open" and not quotes and token.content:
                opening = token.content.partition("\n")[0].strip()
                start = text.rindex(opening, start, lines[token.map[0] + 1])
                paragraph = _Paragraph(start, start + len(text[start:end].rstrip()))
                self._paragraphs.append(paragraph)
                shown.append((start, paragraph.end, self._with_stand_ins(paragraph)))
        self.shown = replaced("\n" * len(source), shown)

    def carry_back(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        def home(edit: Edit) -> int:
            return bisect_right(self._paragraphs, edit.start, key=lambda paragraph: paragraph.start) - 1

        for number, group in groupby(super().carry_back(edits), home):
            paragraph = self._paragraphs[number]
            restored = [edit for shown in group if (edit := self._restored(shown, paragraph))]
            yield from self._harmless(restored, paragraph)

    def _with_stand_ins(self, paragraph: _Paragraph) -> str:
        text = self.source[paragraph.start : paragraph.end]
        stand_ins = []
        for number, (start, end, label) in enumerate(self._constructs(text)):
            markup = text[start:end]
            if label is None or len(markup) < 2:
                self.switches += SWITCH.finditer(self.source, paragraph.start + start, paragraph.start + end)
                stand_in = re.sub(r"[^\r\n]", " ", markup)  # whitespace never moves
            elif "\n" in markup or "\r" in markup:
                stand_in = "「" + re.sub(r"[^\w\r\n]", " ", markup[1:-1]) + "」"
            else:
                stand_in = _stand_in(label, len(markup), number)
                if paragraph.markup.setdefault(stand_in, markup) != markup:
                    stand_in = " " * len(markup)
            stand_ins.append((start, end, stand_in))
        return replaced(text, stand_ins)

    def _constructs(self, text: str) -> list[tuple[int, int, str | None]]:
        """The outermost inline constructs, each with its visible text, or None if it must stay where it is."""
        found: list[tuple[int, int, str | None]] = [(*math.span(), "式") for math in _MATH.finditer(text)]
        tokens = self._inline(text)
        opened: list[tuple[str, int]] = []
        for at, token in enumerate(tokens):
            if token.type in ("text", "softbreak") or "range" not in token.meta:
                continue
            start, end = token.meta["range"]
            name, nesting = token.tag, token.nesting
            if token.type == "html_inline" and (tag := _TAG.match(token.content)):
                name, nesting = f"<{tag[2].lower()}", -1 if tag[1] else 1
            if nesting > 0:
                opened.append((name, at))
            elif nesting < 0 and (partners := [entry for entry in opened if entry[0] == name]):
                opened.remove(partners[-1])
                first = partners[-1][1]
                label = "".join(t.content for t in tokens[first:at] if t.type in ("text", "code_inline"))
                found.append((tokens[first].meta["range"][0], end, label))
            found.append((start, end, None if token.type in ("html_inline", "hardbreak") else token.content))
        outermost: list[tuple[int, int, str | None]] = []
        for start, end, visible in sorted(found, key=lambda construct: (construct[0], -construct[1])):
            if outermost and start < outermost[-1][1]:
                outermost[-1] = outermost[-1][0], max(end, outermost[-1][1]), outermost[-1][2]
            else:
                outermost.append((start, end, visible))
        return outermost

    def _inline(self, text: str) -> list[Token]:
        tokens: list[Token] = []
        # Same length as the source, which the parser's own normalisation would not keep.
        _parser().inline.parse(text.replace("\r\n", " \n").replace("\r", "\n"), _parser(), self._references, tokens)
        return tokens

    def _restored(self, edit: Edit, paragraph: _Paragraph) -> Edit | None:
        def restore(text: str) -> str:
            return _STAND_IN.sub(lambda match: paragraph.markup.get(match[0], match[0]), text)

        if restore(self.shown[edit.start : edit.end]) != self.source[edit.start : edit.end]:
            return None  # it holds only a part of some construct
        return edit._replace(replacement=restore(edit.replacement))

    def _harmless(self, edits: list[Edit], paragraph: _Paragraph) -> list[Edit]:
        """New neighbours can turn emphasis off, or text into a list item; drop the edits that would."""

        def structure(applied: list[Edit]) -> object:
            text = replaced(self.source, applied, paragraph.start, paragraph.end)
            inline = ((t.type, t.content, str(t.attrs)) for t in self._inline(text) if t.type != "text")
            return [token.type for token in _parser().parse(text)], Counter(inline)

        before = structure([])
        if structure(edits) == before:
            return edits
        kept: list[Edit] = []
        for edit in edits:
            if structure([*kept, edit]) == before:
                kept.append(edit)
        return kept


def _stand_in(label: str, length: int, number: int) -> str:
    digit = chr(_FIRST_DIGIT + number % _DIGITS)
    if length == 2:
        return "〓" + digit
    return "「" + _NOT_A_LETTER.sub("", label)[: length - 3].ljust(length - 3, _PADDING) + digit + "」"


@cache
def _parser() -> MarkdownIt:
    """CommonMark with GitHub's tables and strikethrough; inline tokens get the range that they were read from."""
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("inline")
    rules = parser.inline.ruler
    for name, rule in zip(rules.get_active_rules(), rules.getRules(""), strict=True):
        rules.at(name, _recording_range(rule))
    return parser


def _recording_range(rule: Callable[[StateInline, bool], bool]) -> Callable[[StateInline, bool], bool]:
    def recording(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.tokens)
        matched = rule(state, silent)
        for token in state.tokens[known:]:
            token.meta["range"] = start, state.pos
        return matched

    return recording
