"""Frames aligned for the terminal."""

from collections.abc import Iterable, Iterator

from wcwidth import wcswidth

from ...documents.problems import printable
from ...documents.records import Record
from ...results.frames import Frame
from ...results.streams import Passage

_TABLE_HEADER = ("predicate", "case", "argument", "kind", "score", "form")


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    yield "\n" * (number > 1) + f"# {printable(str(record.id))}\n"
    for passage in passages:
        rows: list[tuple[str, ...]] = [_TABLE_HEADER]
        for frame in passage.doc._.pas:
            cells = [
                (a.case, printable(a.text if a.name == a.text else f"{a.text}={a.name}"), a.kind, f"{a.score:.2f}")
                for a in frame.arguments
            ] or [("",) * 4]
            rows += (
                (printable(frame.predicate.text) * (at == 0), *cell, _form(frame) * (at == 0))
                for at, cell in enumerate(cells)
            )
        sizes = [[wcswidth(cell) for cell in row] for row in rows]
        widths = [max(column) + 2 for column in zip(*sizes, strict=True)]
        yield "".join(
            "".join(cell + " " * (width - own) for cell, own, width in zip(row, size, widths, strict=True)).rstrip()
            + "\n"
            for row, size in zip(rows, sizes, strict=True)
        )


def _form(frame: Frame) -> str:
    voice = frame.voice * (frame.voice != "active")
    return " ".join(
        filter(
            None,
            (
                printable(frame.norm),
                "negated" * frame.negated,
                voice,
                frame.tense,
                *frame.modality,
                "main" * frame.is_main,
            ),
        )
    )
