"""Templates, formulas, scripts and comments: what a site generator takes out before it reads the rest as text."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ..text.protected import Range

# The blocks that are known to hold the author's own prose, by their name in any dialect.
_NOTES = frozenset(
    """abstract admonition alert aside attention bug callout card caution check column danger details dropdown error
    expand failure faq help hint important info margin memo message note notice question seealso sidebar step steps
    success summary tabs tip tldr todo topic warn warning""".split()
)
_PROSE_CONTAINERS = _NOTES | {"example", "tab", "tabitem"}  # in a template, these may hold bare code
_PROSE_STATEMENTS = _NOTES | {"block", "case", "for", "if", "unless"}
_PROSE_ELEMENTS = _PROSE_CONTAINERS | set("article body center dd div dl html li main ol p section template ul".split())
_CONTAINER_NAME = re.compile("[^A-Za-z]*+([A-Za-z]++)(?![-_a-z]*code)")

# Each finds both the tag that opens a block and the one that closes it.
_PAIRED_TAGS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"\{%[-+ ]{0,9}(?P<closes>end_?|/)?(?P<name>\w+)",  # Jekyll, Hexo, Jinja, Markdoc
        r"\{\{[<%] {0,9}(?P<closes>/)? {0,9}(?P<name>\w[\w/-]*)",  # Hugo
        r"\{\{(?:\#|(?P<closes>/))(?P<name>\w+)",  # Handlebars
        r"\\(?:begin|(?P<closes>end))\{(?P<name>[\w*]+)",  # LaTeX
        r"\[(?P<closes>/)?(?P<name>\w+)",  # WordPress
    )
]
_HTML_TAG = re.compile(r"<(?P<closes>/)?(?P<name>[A-Za-z][\w.:-]*)[^<>]*", re.ASCII)
_CODE_CLASS = re.compile(r"""class\w*=["'][^"']*(?:code|highlight|math|mermaid)""")
_DELIMITERS = [
    (re.compile(opener), re.compile(closer or opener))
    for opener, closer in (
        (r"(?<![$\\])\$\$(?!\$)", None),
        (r"(?<!%)%%(?!%)", None),
        (r"\\\[", r"\\\]"),
        (r"\\\(", r"\\\)"),
        (r"\[\[", r"\]\]"),
        (r"\(\(", r"\)\)"),
        (r"(?<!\{)<%", "%>"),
        (r"<\?", r"\?>"),
    )
]
BLANK_LINE = re.compile(r"\n[ \t>]*\r?\n")
_COMMENT = re.compile("<!--"), re.compile("-->")


def holds_prose(opening: str) -> bool:
    """Whether a container is for prose, by what follows its marker: `note`, `{tip}`, `{.callout-note}`."""
    name = _CONTAINER_NAME.match(opening)
    return name is not None and name[1].lower() in _PROSE_CONTAINERS


def enclosures(source: str, without_code: str) -> Iterator[Range]:
    """`without_code` is `source` with spaces for its code, in which nothing opens."""
    yield from _braces(without_code)
    for tags in _PAIRED_TAGS:
        yield from _blocks(tags, _PROSE_STATEMENTS, source, without_code)
    # Within a line, an element is a piece of its sentence.
    elements = _blocks(_HTML_TAG, _PROSE_ELEMENTS, source, without_code)
    yield from (block for block in elements if source.find("\n", *block) >= 0)
    for opener, closer in _DELIMITERS:
        yield from _delimited(opener, closer, source, without_code)


def comments(source: str, without_code: str) -> Iterator[Range]:
    return _delimited(*_COMMENT, source, without_code)


def _braces(text: str) -> Iterator[Range]:
    opened = []
    for brace in re.finditer("[{}]", text):
        if brace[0] == "{":
            opened.append(brace.start())
        elif opened:
            yield opened.pop(), brace.end()


def _blocks(tags: re.Pattern[str], prose: frozenset[str], source: str, without_code: str) -> Iterator[Range]:
    opened: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in tags.finditer(source):
        waiting = opened[tag["name"].lower()]
        if not tag["closes"]:
            if without_code[tag.start()] != " " and not tag[0].endswith("/"):
                waiting.append(tag)
        elif waiting:
            opener = waiting.pop()
            if opener["name"].lower() not in prose or _CODE_CLASS.search(opener[0]):
                yield opener.start(), tag.end()


def _delimited(opener: re.Pattern[str], closer: re.Pattern[str], source: str, without_code: str) -> Iterator[Range]:
    """Only a delimiter at the edge of its line reaches past a blank line; any other that would is a stray one."""
    done = 0
    closing = None
    for opening in opener.finditer(without_code):
        if opening.start() < done:
            continue
        if closing is None or closing.start() < opening.end():
            closing = closer.search(source, opening.end())
            if closing is None:
                return
        if _is_at_line_edge(source, opening) or not BLANK_LINE.search(source, opening.end(), closing.start()):
            done = closing.end()
            yield opening.start(), done


def _is_at_line_edge(source: str, found: re.Match[str]) -> bool:
    before, after = source[max(0, found.start() - 40) : found.start()], source[found.end() : found.end() + 40]
    return not before.rpartition("\n")[2].strip(" \t>") or not after.partition("\n")[0].strip()
