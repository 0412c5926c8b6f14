"""An object for each document."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...documents.records import Record
from ...results.streams import Passage

_JSON_TEXT_CHUNK = 100_000


def write(number: int, record: Record, passages: Iterable[Passage]) -> Iterator[str]:
    # Written in parts, so that a long document is never held as one object.
    yield f'{{"id": {_json(record.id)}, "text": "'
    for start in range(0, len(record.text), _JSON_TEXT_CHUNK):
        yield _json(record.text[start : start + _JSON_TEXT_CHUNK])[1:-1]
    yield '", "frames": ['
    separator = ""
    for passage in passages:
        if frames := [frame.to_dict(passage.offset) for frame in passage.doc._.pas]:
            yield separator + _json(frames)[1:-1]
            separator = ", "
    yield "]}\n"


def _json(value: Any) -> str:
    # Some readers of JSON Lines take these for line ends.
    return re.sub("[\x85\u2028\u2029]", lambda c: f"\\u{ord(c[0]):04x}", json.dumps(value, ensure_ascii=False))
