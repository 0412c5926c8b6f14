"""Show the model only the prose of a Markdown file, and carry its edits back without changing the structure."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ...text.edits import Edit, replaced
from ...text.protected import Range
from ..prose import Prose, shifted
from ..stand_ins import StandIn, View
from ..walls import SIGNS, Walls, symbol_walls, with_neighbours, with_previous
from .blocks import Paragraph
from .inline import Construct, Role, constructs, unquoted
from .parser import Definitions
from .rendering import harmless

# A command, a comment or a tab's title, with the lines that are indented further under it; or an alert's title.
_FOREIGN_LINE = re.compile(rf"^( *+)(?:(?:{SIGNS}|\.\.) |\*\[|%).*(?:\n\1 {{4}}.*)*|\A\[!\w+\].*", re.MULTILINE)


class MarkdownProse(Prose):
    def __init__(
        self, source: str, paragraphs: Iterable[Paragraph], definitions: Definitions, enclosing: Walls
    ) -> None:
        self._definitions = definitions
        self._paragraphs = [
            (paragraph, constructs(paragraph.text, definitions))
            for paragraph in paragraphs
            if not enclosing.cover(paragraph.start, paragraph.end)
        ]
        stand_ins: list[StandIn] = []
        walls: list[Range] = []
        done = 0
        for paragraph, found in self._paragraphs:
            stand_ins += [StandIn(done, paragraph.start, "\n\n"), *_stand_ins(paragraph, found)]
            walls += _walls(paragraph, found)
            done = paragraph.end
        super().__init__(View(source, [*stand_ins, StandIn(done, len(source), "\n")]), Walls(walls, enclosing))

    def carry_back(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        def home(edit: Edit) -> int:
            return bisect_right(self._paragraphs, edit.start, key=lambda entry: entry[0].start) - 1

        for number, group in groupby(super().carry_back(edits), home):
            paragraph, found = self._paragraphs[number]
            local = tuple(shifted(edit, -paragraph.start) for edit in group)
            for edit in harmless(paragraph.text, local, found, self._definitions):
                yield shifted(edit, paragraph.start)._replace(reason=unquoted(edit.reason))


def _stand_ins(paragraph: Paragraph, found: Sequence[Construct]) -> Iterator[StandIn]:
    margins = [(start, end, "") for start, end in paragraph.margins]
    done = 0
    for start, end, words in sorted([*margins, *(construct[:3] for construct in found)]):
        if end > done:  # a margin may lie in a construct
            yield StandIn(paragraph.start + max(start, done), paragraph.start + end, words)
            done = end


def _walls(paragraph: Paragraph, found: Sequence[Construct]) -> Iterator[Range]:
    offset = paragraph.start
    for start, end, _, role in found:
        if role is not Role.WORDS:
            yield (with_previous if role is Role.MARKER else with_neighbours)(offset + start, offset + end)
    # Any letter will do for what has been understood.
    rest = replaced(paragraph.text, ((start, end, "あ" * (end - start)) for start, end, *_ in found))
    yield from symbol_walls(rest, offset)
    yield from ((offset + line.start(), offset + line.end()) for line in _FOREIGN_LINE.finditer(rest))
