"""The `ja_pas_context` pipe."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..nn.pickling import refusing
from ..nn.pipe import TorchPipe
from ..results.frames import STORE, FrameRecord
from ..results.storage import STREAM_BUFFERS, text_of
from .base import PasNetwork
from .buffer import RollingBuffer
from .decoding import analyse

__getattr__ = refusing("PasAnalyzer")


class PasPipe(TorchPipe[PasNetwork]):
    def __init__(self, vocab: Vocab, model: PasNetwork, name: str, *, context_sentences: int, **shared: Any) -> None:
        if context_sentences < 0:
            raise ValueError(f"context_sentences must be 0 or more, not {context_sentences}")
        super().__init__(vocab, model, name, **shared)
        self.context_sentences = context_sentences

    @property
    def cases(self) -> str:
        """Which cases it has learnt: "surface" ones, or those of the "active" voice."""
        return self.cfg.get("cases", "surface")

    def predict(self, docs: Sequence[Doc]) -> list[list[FrameRecord]]:
        lent = (doc.user_data.get(STREAM_BUFFERS, {}) for doc in docs)
        contexts = [contexts.setdefault(self.name, RollingBuffer(self.context_sentences)) for contexts in lent]
        return analyse(self.network, [text_of(doc) for doc in docs], contexts, self.min_score)

    def set_annotations(self, docs: Sequence[Doc], scores: list[list[FrameRecord]]) -> None:
        for doc, frames in zip(docs, scores, strict=True):
            starts = doc.to_array("IDX").tolist()
            records: dict[int, list[Any]] = {}
            for start, *fields, arguments in frames:
                origin = starts[bisect_right(starts, start) - 1]
                records.setdefault(origin, []).append((start - origin, *fields, tuple(map(tuple, arguments))))
            STORE.write(doc, records)
