"""`ja-pas restore`."""

import json
from argparse import Namespace
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate, groupby
from pathlib import Path

from ..documents.encodings import BOM
from ..documents.markdown.inline import unquoted
from ..documents.problems import Report, reporting
from ..documents.prose import Prose
from ..documents.records import InJson, InLine, InRow, Record, read_records
from ..documents.refining import SYNTAX_BY_SUFFIX, read_page
from ..documents.spreadsheets import csv_text
from ..results.restoring import MIN_SCORE, insertions
from ..results.streams import Passage
from ..text.edits import Edit, replaced
from .formats import Format
from .messages import Problems
from .running import Job, context_settings, layout_of, print_all


def run(options: Namespace, problems: Problems) -> None:
    records = read_records(options.files, replace(layout_of(options), keeps_homes=True), problems.report)
    # The component keeps its own threshold: an unsure argument that is written still shows where a clause starts.
    write = partial(_write, MIN_SCORE if options.min_score is None else options.min_score)
    job = Job(Format(write, "", ""), options.model, {"ja_pas_context": context_settings(options)})
    print_all(_with_markdown_read(records, options.syntax, problems.report), job, options.jobs, problems)


def _with_markdown_read(records: Iterable[Record], syntax: str | None, report: Report) -> Iterator[Record]:
    """A Markdown file's text becomes its prose, and its home the sections that this comes from."""
    for record in records:
        if record.home or (syntax or SYNTAX_BY_SUFFIX.get(Path(record.id).suffix.lower())) != "markdown":
            yield record
            continue
        with reporting(record.id, report):
            sections = list(read_page(record.text, "markdown", record.id).sections())
            yield Record(record.id, "".join(section.shown for section in sections), sections)


def _write(min_score: float, number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    parts = ((doc.text, offset, list(insertions(doc, min_score))) for doc, offset, _ in passages)
    restored = (replaced(text, ((i.at, i.at, i.text) for i in own)) for text, _, own in parts)
    match record.home:
        case None:
            yield from restored
        case InLine(end):
            yield from (*restored, end)
        case InJson(before, written, after):
            text = "".join(restored)
            yield (
                before + (written if text == record.text else json.dumps(text, ensure_ascii=written.isascii())) + after
            )
        case InRow(header, cells, at, delimiter):
            row = [*cells[:at], "".join(restored), *cells[at + 1 :]]
            yield BOM * (number == 1) + csv_text([header, row] if header else [row], delimiter)
        case sections:
            yield _in_markdown(sections, ((offset + i.at, i.text) for _, offset, own in parts for i in own))


def _in_markdown(sections: list[Prose], found: Iterable[tuple[int, str]]) -> str:
    starts = [0, *accumulate(len(section.shown) for section in sections)]
    edits: list[Edit] = []
    for number, own in groupby(found, lambda insertion: bisect_right(starts, insertion[0]) - 1):
        # A link's title or a piece of code is shown to the model in quotation marks, and has lost its markup.
        shown = ((at - starts[number], text) for at, text in own if unquoted(text) == text)
        edits += sections[number].carry_back(Edit(at, at, text, "reorder", 1.0, "") for at, text in shown)
    return replaced(sections[0].source, edits)
