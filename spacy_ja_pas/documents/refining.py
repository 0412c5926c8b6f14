"""From a file's text to the edits that the model suggests for it."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise, tee
from pathlib import Path
from typing import NamedTuple

from more_itertools import split_before
from spacy.language import Language

from ..results.refinements import Refinement
from ..results.streams import passages
from ..text.cuts import pieces
from ..text.edits import Edit
from ..text.protected import Range
from ..text.sentences import sentence_starts
from .findings import Suggestions
from .markdown.page import MarkdownPage
from .pages import Page, PlainPage
from .problems import InputError
from .prose import Prose, shifted

SYNTAX_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".txt", ".text"), "text"),
}
_LONGEST_UNIT = 200
_INDENT = re.compile(r"(?<![^\r\n])[^\S\r\n]*")


class Unit(NamedTuple):
    """A paragraph, or a sentence of a long one. The model reads it by itself, so an editor can keep the answer."""

    prose: Prose
    offset: int  # in `prose.shown`
    text: str


Reader = Callable[[Iterable[str]], Iterable[Suggestions]]


def syntax_of(name: str) -> str:
    """Another format, read as Markdown or text, would have its code taken for prose."""
    if syntax := SYNTAX_BY_SUFFIX.get(Path(name).suffix.lower()):
        return syntax
    raise InputError(f"{name}: not named as Markdown or text (*.md, *.txt); if it is one, say which with --syntax")


def read_page(source: str, syntax: str, name: str) -> Page:
    return MarkdownPage(source, name) if syntax == "markdown" else PlainPage(source, name)


def units_of(page: Page) -> Iterator[Unit]:
    for prose in page.sections():
        for offset, piece in pieces(prose.shown):
            for start, end in _unit_ranges(piece):
                yield Unit(prose, offset + start, piece[start:end])


def _unit_ranges(text: str) -> Iterator[Range]:
    """Cuts only between sentences, and never in a quotation."""
    starts = [at for at, is_quoted in sentence_starts(text) if not is_quoted]
    line_starts = {indent.end(): indent.start() for indent in _INDENT.finditer(text)}
    paragraphs = list(split_before(starts, line_starts.__contains__))
    cuts = {0, len(text)}
    for own, following in pairwise([*paragraphs, [len(text)]]):
        cuts.update(line_starts.get(at, at) for at in (own if following[0] - own[0] > _LONGEST_UNIT else own[:1]))
    return pairwise(sorted(cuts))


def suggestions_for(page: Page, units: Iterable[Unit], read: Reader) -> Suggestions:
    """As edits of `page.source`."""
    units, ahead = tee(units)
    found = Suggestions([], [])
    for prose, answers in groupby(
        zip(units, read(unit.text for unit in ahead), strict=True), lambda pair: pair[0].prose
    ):
        shown = Suggestions([], [])
        for unit, answer in answers:
            for edits, own in zip(shown, answer, strict=True):
                edits.extend(shifted(_in_usual_commas(edit, unit.text, page.usual_comma), unit.offset) for edit in own)
        found.sure.extend(prose.carry_back(shown.sure))
        found.hints.extend(sorted(hint for layer in _without_overlaps(shown.hints) for hint in prose.carry_back(layer)))
    return found


def _in_usual_commas(edit: Edit, text: str, usual: str | None) -> Edit:
    """A unit is too short to show the model which comma the page uses."""
    other = "，" if usual == "、" else "、"
    if usual is None or other in text[edit.start : edit.end]:
        return edit
    return edit._replace(replacement=edit.replacement.replace(other, usual))


def _without_overlaps(hints: list[Edit]) -> list[list[Edit]]:
    layers: list[list[Edit]] = []
    for hint in hints:
        if free := next((layer for layer in layers if layer[-1].end <= hint.start), None):
            free.append(hint)
        else:
            layers.append([hint])
    return layers


def read_with(nlp: Language, texts: Iterable[str]) -> Iterator[Suggestions]:
    """The model's answer for each text."""
    for _, parts in groupby(passages(nlp, texts), lambda passage: passage.number):
        found = Suggestions([], [])
        for doc, offset, _ in parts:
            found.sure.extend(_edit(refinement, offset) for refinement in doc._.refinements)
            found.hints.extend(_edit(hint, offset) for hint in doc._.hints)
        yield found


def _edit(found: Refinement, offset: int) -> Edit:
    # A Refinement has each of an Edit's fields, but for the offsets.
    fields = (getattr(found, name) for name in Edit._fields[2:])
    return Edit(offset + found.span.start_char, offset + found.span.end_char, *fields)
