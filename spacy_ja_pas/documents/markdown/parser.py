"""CommonMark with tables, strikethrough, footnotes, math, containers and admonitions."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.container import container_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from ..enclosures import holds_prose

MOST_NESTING = 100  # a list takes two for each level

Definitions = frozenset[str]  # the labels that make a link of [words][label]


def parse_blocks(text: str) -> tuple[list[Token], Definitions]:
    collected: dict[str, Any] = {}
    return _parser().parse(text, collected), frozenset(collected.get("references", ()))


def parse_inline(text: str, definitions: Definitions) -> list[Token]:
    """Each token but for text has the `range` that it was read from in its `meta`."""
    # Same length as the source, which the parser's own normalisation would not keep.
    text = text.replace("\r\n", " \n").replace("\r", "\n")
    return _parser().inline.parse(text, _parser(), {"references": _references(definitions)}, [])


@lru_cache(maxsize=1)
def _references(definitions: Definitions) -> dict[str, dict[str, str]]:
    return {label: {"href": label, "title": ""} for label in definitions}


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": MOST_NESTING}).enable(["table", "strikethrough"])
    parser.use(footnote_plugin, move_to_end=False).use(admon_plugin)
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    # `::: package.module` is mkdocstrings', and is never closed.
    parser.use(container_plugin, "colons", ":", lambda opening, _: not re.match(r" *\w+\.\w", opening))
    parser.use(container_plugin, "slashes", "/", lambda opening, _: bool(re.match(" +[a-z]", opening)))
    parser.use(container_plugin, "directive", "`", lambda opening, _: opening[:1] == "{" and holds_prose(opening))
    # Display math is an enclosure, since it may start mid-paragraph; [^1] is a wall, with its footnote or without.
    parser.disable(["math_block", "footnote_ref"])
    parser.core.ruler.disable("inline")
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
