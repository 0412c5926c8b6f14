"""Keep a component's results on a Doc so that they survive serialisation, `Doc.from_docs` and `Span.as_doc`.

They are plain values on tokens, with character offsets relative to the token: spaCy moves those along with it.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from spacy.tokens import Doc, Span, Token

_FORMAT = 2
# Under this key of `user_data` a stream lends a Doc its rolling buffers, by pipe name, while the pipeline runs.
STREAM_BUFFERS = "ja_pas_stream_buffers"
STREAM_SPEAKER = "ja_pas_stream_speaker"


class NotProcessedError(LookupError):
    """The Doc has not been through the component whose results were asked for."""


@dataclass(frozen=True)
class Store:
    component: str
    part: str = ""  # of its results, if they are not the main ones

    @property
    def name(self) -> str:
        return f"{self.component}.{self.part}" if self.part else self.component

    def write(self, doc: Doc, records: Mapping[int, Sequence[Any]]) -> None:
        """`records` are keyed by the `idx` of a token."""
        name = self.name
        user_data: dict[Any, Any] = doc.user_data
        for key in _keys(doc, name):
            del user_data[key]
        if len(doc) and not self.part:
            # Tells a Doc without results from an unprocessed one. A slice is given all of its Doc's keys, so this too.
            user_data["._.", name, 0, None] = _FORMAT
        for idx, rows in records.items():
            user_data["._.", name, idx, None] = (_FORMAT, *rows)

    def read(self, doc: Doc) -> Iterator[tuple[int, Any]]:
        """Each record, in text order, with the offset that its own offsets count from."""
        if not len(doc):
            return
        keys, length = _keys(doc, self.name), doc[-1].idx + len(doc[-1])
        if not keys and not _keys(doc, self.component):
            raise NotProcessedError(
                f"This Doc has not been through '{self.component}'. "
                f'Call nlp.add_pipe("{self.component}") and process the text with nlp(text).'
            )
        for key in sorted(key for key in keys if 0 <= key[2] < length):
            value = doc.user_data[key]
            version, *records = (value,) if isinstance(value, int) else value
            if version > _FORMAT:
                raise ValueError(f"A newer '{self.component}' wrote this Doc; upgrade spacy_ja_pas to read it.")
            for record in records:
                yield key[2], record


def _keys(doc: Doc, name: str) -> list[Any]:
    return [key for key in doc.user_data if isinstance(key, tuple) and name in key and key[0] == "._."]


class Locator:
    """Finds stored text in a Doc, which may have been cut from, or joined to, the one it was stored on."""

    def __init__(self, doc: Doc) -> None:
        self.doc = doc
        self.text = text_of(doc)

    def find(self, start: int, text: str) -> Span | None:
        """The tokens that cover `text`, if it is still at `start`."""
        if start < 0 or not self.text.startswith(text, start):
            return None
        return self.cover(start, start + len(text))

    def cover(self, start: int, end: int) -> Span:
        return cast(Span, self.doc.char_span(max(0, start), min(end, len(self.text)), alignment_mode="expand"))


def located(tokens: Span | Token | None, offset: int) -> dict[str, Any] | None:
    if tokens is None:
        return None
    text = tokens.text
    start = offset + (tokens.idx if isinstance(tokens, Token) else tokens.start_char)
    return {"text": text, "start": start, "end": start + len(text)}


def text_of(doc: Doc) -> str:
    """`doc.text`, several times faster for not making a Token of each word."""
    strings = doc.vocab.strings
    return "".join([strings[word] + " " * space for word, space in doc.to_array(["ORTH", "SPACY"]).tolist()])
