"""From a file's text to the edits that the model suggests for it."""

from pathlib import Path

from spacy.language import Language

from ..results.streams import passages
from ..text.edits import Edit
from .markdown.prose import MarkdownProse
from .problems import InputError
from .prose import PlainProse, Prose

SYNTAX_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"), "markdown"),
    **dict.fromkeys((".txt", ".text"), "text"),
}


def syntax_of(name: str) -> str:
    """Another format, read as Markdown or text, would have its code taken for prose."""
    if syntax := SYNTAX_BY_SUFFIX.get(Path(name).suffix.lower()):
        return syntax
    raise InputError(f"{name}: not named as Markdown or text (*.md, *.txt); if it is one, say which with --syntax")


def read_prose(source: str, syntax: str, name: str) -> Prose:
    return MarkdownProse(source, name) if syntax == "markdown" else PlainProse(source)


def suggested_edits(nlp: Language, prose: Prose) -> list[Edit]:
    """Of `prose.source`, in order."""
    # A Refinement has each of an Edit's fields, but for the offsets.
    shown = (
        Edit(offset + r.span.start_char, offset + r.span.end_char, *(getattr(r, name) for name in Edit._fields[2:]))
        for doc, offset, _ in passages(nlp, [prose.shown])
        for r in doc._.refinements
    )
    return list(prose.carry_back(shown))
