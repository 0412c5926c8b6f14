"""An object for each document."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...documents.records import Record
from ...results.entities import Link, entity_dicts, links_in
from ...results.streams import Passage

_JSON_TEXT_CHUNK = 100_000


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    # Written in parts, so that a long document is never held as one object.
    yield f'{{"id": {_json(record.id)}, "text": "'
    for start in range(0, len(record.text), _JSON_TEXT_CHUNK):
        yield _json(record.text[start : start + _JSON_TEXT_CHUNK])[1:-1]
    yield '", "frames": ['
    separator, bridges = "", []
    links: list[Link] = []
    for passage in passages:
        links += links_in(passage.doc, passage.offset)
        bridges += [_json(bridge.to_dict(passage.offset)) for bridge in passage.doc._.bridging]
        if frames := [frame.to_dict(passage.offset) for frame in passage.doc._.pas]:
            yield separator + _json(frames)[1:-1]
            separator = ", "
    yield f'], "entities": {_json(entity_dicts(links))}, "bridging": [{", ".join(bridges)}]}}\n'


def _json(value: Any) -> str:
    # Some readers of JSON Lines take these for line ends.
    return re.sub("[\x85\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", json.dumps(value, ensure_ascii=False))
