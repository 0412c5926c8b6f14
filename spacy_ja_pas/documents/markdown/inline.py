"""Read a paragraph as its reader sees it: the words of links, emphasis and code, without their markup."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from markdown_it.token import Token

from .parser import Definitions, parse_inline
from .remembering import remembered

_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
_PLAIN_WORDS = re.compile(r"\w+(?:[-.・]\w+)*")
_NOTE_NUMBER = re.compile(r"\W*(?:脚?注釈?|出典)?\W*\d{0,3}\W*")
_SENTENCE_START = re.compile(r"(?<![^\s。．])")
_PARTICLE = re.compile("[がのをにへとでやはもな]|から|まで|より")
_EMPHASIS = {"em", "strong", "s", "<b", "<strong", "<em", "<i", "<u", "<mark", "<span", "<font"}
_WITH_WORDS = {"code_inline", "math_inline", "math_inline_double", "image"}
# The model reads the half-width forms as 「・」, and they can be told from the author's own in a reason.
_QUOTED = "｢{}｣"
_UNQUOTED = str.maketrans({"｢": None, "｣": None, "･": " "})


class Role(Enum):
    WORDS = auto()  # moves whole, and is unchanged inside
    MARKER = auto()  # stays, with what comes before it
    UNKNOWN = auto()  # stays, with both its neighbours


class Construct(NamedTuple):
    start: int
    end: int
    words: str
    role: Role


@remembered
def constructs(text: str, definitions: Definitions) -> tuple[Construct, ...]:
    """The outermost ones, in order."""
    tokens = parse_inline(text, definitions)
    outermost: list[tuple[int, int, str]] = []
    for first, last, name in sorted(_token_ranges(tokens), key=lambda found: (found[0], -found[1])):
        # Two emphases that touch share their run of asterisks.
        if outermost and tokens[first].meta["range"][0] < tokens[outermost[-1][1]].meta["range"][1]:
            outermost[-1] = outermost[-1][0], max(last, outermost[-1][1]), outermost[-1][2]
        else:
            outermost.append((first, last, name))
    return tuple(_construct(text, tokens[first : last + 1], name) for first, last, name in outermost)


def unquoted(reason: str) -> str:
    """Without the quotation marks that were put round a title or a piece of code."""
    return reason.translate(_UNQUOTED)


def _token_ranges(tokens: list[Token]) -> Iterator[tuple[int, int, str]]:
    """The first and last token of each construct, and its name."""
    opened: defaultdict[str, list[int]] = defaultdict(list)
    for at, token in enumerate(tokens):
        name, nesting = token.tag or token.type, token.nesting
        if token.type == "html_inline" and (tag := _TAG.match(token.content)):
            name, nesting = f"<{tag[2].lower()}", -1 if tag[1] else 1
        if nesting > 0:
            opened[name].append(at)
        elif nesting < 0 and opened[name]:
            yield opened[name].pop(), at, name
        if token.type in (*_WITH_WORDS, "html_inline", "footnote_ref"):
            yield at, at, name


def _construct(text: str, tokens: list[Token], name: str) -> Construct:
    start, end = tokens[0].meta["range"][0], tokens[-1].meta["range"][1]
    if name == "<br":
        return Construct(start, end, "\n", Role.MARKER)
    if name in ("footnote_ref", "html_inline", "<sup", "<sub"):
        return Construct(start, end, "", Role.MARKER)
    words = "".join(_words(tokens))
    if not words.strip() or (name == "a" and _NOTE_NUMBER.fullmatch(words)):
        return Construct(start, end, "", Role.UNKNOWN)
    if name in _EMPHASIS and _SENTENCE_START.match(text, start) and not _PARTICLE.match(text, end):
        return Construct(start, end, words, Role.MARKER)  # perhaps a label: **重要**
    if name not in _EMPHASIS and not _PLAIN_WORDS.fullmatch(words):
        words = _QUOTED.format(words.replace(" ", "･"))  # a title or an expression is one noun
    return Construct(start, end, words, Role.WORDS)


def _words(tokens: list[Token]) -> Iterator[str]:
    for previous, token in zip([tokens[0], *tokens], tokens, strict=False):
        if token.type.endswith("break"):
            yield "\n"
        elif token.type in (*_WITH_WORDS, "text", "text_special") and previous.content not in ("<rt>", "<rp>"):
            yield token.content
