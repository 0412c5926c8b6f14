"""Carry the rolling buffer from one Doc to the next: for chat and transcripts, and for texts of any length."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from itertools import product
from typing import Any, NamedTuple, TypeVar

from more_itertools import constrained_batches
from spacy.language import Language
from spacy.tokens import Doc

from ..text.cuts import pieces
from .storage import STREAM_BUFFERS, STREAM_SPEAKER

Item = TypeVar("Item")

_BATCH_CHARACTERS = 12_000
_tokenizing = threading.Lock()  # spaCy's Japanese tokenizer serves one thread at a time


class Passage(NamedTuple):
    doc: Doc
    offset: int  # of the Doc in its text
    number: int  # which of the texts it comes from


class Stream:
    """One conversation. An antecedent in an earlier Doc comes back with its `text` and `distance`, but no `span`."""

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp
        self._buffers: dict[str, Any] = {}
        self._turns = threading.Lock()  # threads that share a stream take turns

    def __call__(self, text: str | Doc, speaker: str | None = None) -> Doc:
        with self._turns:
            return _joined(_passages(self.nlp, [text], {STREAM_BUFFERS: self._buffers, STREAM_SPEAKER: speaker}))

    def reset(self) -> None:
        self._buffers = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Stream, (self.nlp,), {"_buffers": self._buffers}  # a lock cannot be pickled


def process(nlp: Language, text: str) -> Doc:
    """`nlp(text)` for a text of any length."""
    return Stream(nlp)(text)


def passages(nlp: Language, texts: Iterable[str]) -> Iterator[Passage]:
    """`process` for many texts, in bounded memory: each text as one Doc or more, cut between sentences."""
    return _passages(nlp, texts, {})


def _passages(nlp: Language, texts: Iterable[str | Doc], stream: dict[str, Any]) -> Iterator[Passage]:
    """`stream` is what each Doc is lent; without it, each text has buffers of its own."""
    parts = (
        (piece, offset, number, lent)
        for number, text in enumerate(texts)
        for lent in [stream or {STREAM_BUFFERS: {}}]
        for offset, piece in ([(0, text)] if isinstance(text, Doc) else pieces(text))
    )
    for batch in in_batches(parts, lambda part: part[0]):
        with _tokenizing:
            docs = [piece if isinstance(piece, Doc) else nlp.make_doc(piece) for piece, *_ in batch]
        for doc, (*_, lent) in zip(docs, batch, strict=True):
            doc.user_data.update(lent)
        try:
            done = list(nlp.pipe(docs, batch_size=len(docs)))
        finally:
            for doc, key in product(docs, (STREAM_BUFFERS, STREAM_SPEAKER)):
                doc.user_data.pop(key, None)
        yield from (Passage(doc, offset, number) for doc, (_, offset, number, _) in zip(done, batch, strict=True))


def in_batches(items: Iterable[Item], text_of: Callable[[Item], Sized]) -> Iterator[Sequence[Item]]:
    """As much text as is worth processing at once, or one longer item."""
    return constrained_batches(items, _BATCH_CHARACTERS, get_len=lambda item: len(text_of(item)) + 1, strict=False)


def _joined(parts: Iterable[Passage]) -> Doc:
    docs = [passage.doc for passage in parts]
    if len(docs) == 1:
        return docs[0]
    vocab = docs[-1].vocab  # a ForgetfulTokenizer may have changed it on the way
    docs = [doc if doc.vocab is vocab else Doc(vocab).from_bytes(doc.to_bytes()) for doc in docs]
    # Doc.from_docs keeps only what is stored on tokens. GiNZA and Sudachi keep lists beside them.
    lists: dict[str, Any] = {}
    first = 0
    for doc in docs:
        for key in [key for key in doc.user_data if isinstance(key, str)]:
            _extend(lists, key, doc.user_data.pop(key), first)
        first += len(doc)
    joined = Doc.from_docs(docs, ensure_whitespace=False)
    joined.user_data.update(lists)
    return joined


def _extend(lists: dict[str, Any], key: str, value: Any, first: int) -> None:
    if key in ("bunsetu_heads", "clause_heads"):
        lists.setdefault(key, []).extend(first + token for token in value)
    elif key == "clauses":
        lists.setdefault(key, {}).update({first + head: [first + t for t in tokens] for head, tokens in value.items()})
    elif isinstance(value, list):
        lists.setdefault(key, []).extend(value)
