"""The `ja_pas_context` pipe."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..gold import Annotation, lesson_or_annotation
from ..nn.pipe import TorchPipe
from ..storage import STREAM_CONTEXTS, given_in, text_of
from .context import Context
from .decoding import analyse
from .frames import STORE, FrameRecord
from .loss import pas_loss
from .reading import PasNetwork
from .scorer import score_pas


class PasAnalyzer(TorchPipe[PasNetwork]):
    bundled_name = "ja_pas_context"

    def __init__(self, vocab: Vocab, model: PasNetwork, name: str, *, context_sentences: int, min_score: float) -> None:
        if context_sentences < 0:
            raise ValueError(f"context_sentences must be 0 or more, not {context_sentences}")
        super().__init__(vocab, model, name, min_score)
        self.context_sentences = context_sentences

    @property
    def cases(self) -> str:
        """Which cases it has learnt: "surface" ones, or those of the "active" voice."""
        return self.cfg.get("cases", "surface")

    def predict(self, docs: Sequence[Doc]) -> list[list[FrameRecord]]:
        lent = (doc.user_data.get(STREAM_CONTEXTS, {}) for doc in docs)
        contexts = [contexts.setdefault(self.name, Context(self.context_sentences)) for contexts in lent]
        return analyse(self.network, [text_of(doc) for doc in docs], contexts, self.min_score, given_in(docs))

    def set_annotations(self, docs: Sequence[Doc], scores: list[list[FrameRecord]]) -> None:
        for doc, frames in zip(docs, scores, strict=True):
            starts = doc.to_array("IDX").tolist()
            records: dict[int, list[Any]] = {}
            for start, *fields, arguments in frames:
                origin = starts[bisect_right(starts, start) - 1]
                records.setdefault(origin, []).append((start - origin, *fields, tuple(map(tuple, arguments))))
            STORE.write(doc, records)

    def loss(self, examples: list[Example]) -> torch.Tensor | None:
        documents = [(example.reference.text, lesson_or_annotation(example.reference)) for example in examples]
        for _, gold in documents:
            if isinstance(gold, Annotation):
                self.cfg["cases"] = gold.cases
        return pas_loss(self.network, documents, self.context_sentences)

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return score_pas(examples)
