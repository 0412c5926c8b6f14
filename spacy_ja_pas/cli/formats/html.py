"""One page of pictures."""

from collections.abc import Iterable, Iterator

from ...documents.records import Record
from ...results.pictures import PAGE_END, PAGE_START, render_body
from ...results.streams import Passage

OPENING, CLOSING = PAGE_START, PAGE_END


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    for doc, offset, _ in passages:
        yield render_body(doc, f"d{number}", offset, title="" if offset else str(record.id))
