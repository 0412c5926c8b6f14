"""Keep a component's results on a Doc so that they survive serialisation, `Doc.from_docs` and `Span.as_doc`.

They are plain values on tokens, with character offsets relative to the token: spaCy moves those along with it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

_FORMAT = 1


class NotProcessedError(LookupError):
    """The Doc has not been through the component whose results were asked for."""


@dataclass(frozen=True)
class Store:
    component: str

    def write(self, doc: Doc, records: dict[int, Sequence[Any]]) -> None:
        """`records` are keyed by the `idx` of a token."""
        for key in self._keys(doc):
            del doc.user_data[key]
        # Every token is marked, or a slice without results could not be told from an unprocessed Doc.
        for token in doc:
            rows = records.get(token.idx)
            doc.user_data["._.", self.component, token.idx, None] = (_FORMAT, *rows) if rows else _FORMAT

    def read(self, doc: Doc) -> Iterator[tuple[int, Any]]:
        """Each record, in text order, with the offset that its own offsets count from."""
        length = doc[-1].idx + len(doc[-1]) if len(doc) else 0
        keys = sorted(key for key in self._keys(doc) if 0 <= key[2] < length)
        if len(doc) and not keys:
            raise NotProcessedError(
                f"This Doc has not been through '{self.component}'. "
                f'Call nlp.add_pipe("{self.component}") and process the text with nlp(text).'
            )
        for key in keys:
            value = doc.user_data[key]
            if value == _FORMAT:
                continue
            if isinstance(value, int) or value[0] != _FORMAT:
                raise ValueError(f"A newer '{self.component}' wrote this Doc; upgrade spacy_ja_pas to read it.")
            for record in value[1:]:
                yield key[2], record

    def _keys(self, doc: Doc) -> list[Any]:
        return [key for key in doc.user_data if isinstance(key, tuple) and key[:2] == ("._.", self.component)]


def span_at(doc: Doc, start: int, end: int) -> Span | None:
    """The tokens that cover these characters, or None if they are not all in the Doc."""
    if start < 0 or end > doc[-1].idx + len(doc[-1]):
        return None
    return doc.char_span(start, end, alignment_mode="expand")
