"""The `ja_reorder_comma` pipe."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..gold import Arrangement
from ..nn.pipe import TorchPipe
from ..storage import Locator, given_in, text_of
from ..text.edits import Edit, replaced
from .decoding import Revision, revise
from .heads import write_heads
from .loss import STEP, reorder_loss
from .modes import MODES, Careful, Rewrite
from .proposal import ReorderNetwork
from .refinements import STORE
from .scorer import score_reorder


class Reorderer(TorchPipe[ReorderNetwork]):
    bundled_name = "ja_reorder_comma"

    def __init__(
        self, vocab: Vocab, model: ReorderNetwork, name: str, *, mode: str, min_score: float, set_heads: bool
    ) -> None:
        if mode not in MODES:
            raise ValueError(f"mode must be one of {', '.join(MODES)}, not {mode!r}")
        super().__init__(vocab, model, name, min_score)
        self.mode = mode
        self.set_heads = set_heads

    def predict(self, docs: Sequence[Doc]) -> list[list[Revision]]:
        careful = Careful(self.min_score, moves=self.mode == "careful")
        mode = Rewrite(*self.network.rewrite_biases) if self.mode == "rewrite" else careful
        return revise(self.network, [text_of(doc) for doc in docs], mode, given_in(docs))

    def set_annotations(self, docs: Sequence[Doc], scores: list[list[Revision]]) -> None:
        for doc, revisions in zip(docs, scores, strict=True):
            if self.set_heads:
                write_heads(doc, [revision.analysis for revision in revisions])
            edits = [edit for revision in revisions for edit in revision.edits]
            STORE.write(doc, _records(Locator(doc), edits) if edits else {})

    def loss(self, examples: list[Example]) -> torch.Tensor | None:
        docs = [example.reference for example in examples]
        return reorder_loss(self.network, [(doc.text, Arrangement.of(doc), doc.user_data.get(STEP)) for doc in docs])

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return score_reorder(examples)


def _records(locator: Locator, edits: list[Edit]) -> dict[int, list[Any]]:
    """The edits widened to whole host tokens; those that then overlap become one."""
    clusters: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        span = locator.cover(edit.start, edit.end)
        start, members = span.start_char, [edit]
        if clusters and start < clusters[-1][1]:
            start, _, earlier = clusters.pop()
            members = earlier + members
        clusters.append((start, span.end_char, members))
    records = {}
    for start, end, members in clusters:
        main = max(members, key=lambda edit: edit.kind == "reorder")
        replacement = replaced(locator.text, members, start, end)
        records[start] = [(locator.text[start:end], replacement, main.kind, main.score, main.reason)]
    return records
