"""An object for each document."""

import json
import re
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from more_itertools import intersperse

from ...documents.records import Record
from ...results.entities import links_in
from ...results.gathering import EntityGatherer
from ...results.streams import Passage

_CHUNK = 100_000


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    # Written in parts, so that a long document is never held as one object.
    yield f'{{"id": {_json(record.id)}, "text": "'
    for start in range(0, len(record.text), _CHUNK):
        yield _json(record.text[start : start + _CHUNK])[1:-1]
    with _scratch() as links, _scratch() as bridges:
        entities = EntityGatherer(links)

        def frames() -> Iterator[str]:
            for doc, offset, _ in passages:
                entities.add(links_in(doc, offset))
                bridges.writelines(_json(bridge.to_dict(offset)) + "\n" for bridge in doc._.bridging)
                if own := [frame.to_dict(offset) for frame in doc._.pas]:
                    yield _json(own)[1:-1]

        yield '", "frames": ['
        yield from intersperse(", ", frames())
        yield '], "entities": ['
        yield from intersperse(", ", map(_json, entities))
        yield '], "bridging": ['
        bridges.seek(0)
        yield from intersperse(", ", (line.rstrip() for line in bridges))
        yield "]}\n"


def _scratch() -> IO[str]:
    """For what must wait until the frames are written. Only a long document's reaches the disk."""
    return SpooledTemporaryFile(_CHUNK, "w+", encoding="utf-8")


def _json(value: Any) -> str:
    # Some readers of JSON Lines take these for line ends.
    return re.sub("[\x85\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", json.dumps(value, ensure_ascii=False))
