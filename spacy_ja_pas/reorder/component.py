"""The `ja_reorder_comma` pipe."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..gold import Arrangement
from ..nn.pipe import TorchPipe
from ..storage import Locator, text_of
from ..text.edits import Edit, replaced
from .decoding import Revision, revise
from .heads import write_heads
from .loss import reorder_loss
from .modes import MODES, Careful, Rewrite
from .network import ActionScorer
from .refinements import STORE
from .scorer import score_reorder


class Reorderer(TorchPipe[ActionScorer]):
    bundled_name = "ja_reorder_comma"

    def __init__(
        self, vocab: Vocab, model: ActionScorer, name: str, *, mode: str, min_score: float, set_heads: bool
    ) -> None:
        if mode not in MODES:
            raise ValueError(f"mode must be one of {', '.join(MODES)}, not {mode!r}")
        super().__init__(vocab, model, name, min_score)
        self.mode = Rewrite() if mode == "rewrite" else Careful(min_score, moves=mode == "careful")
        self.set_heads = set_heads

    def predict(self, docs: Sequence[Doc]) -> list[list[Revision]]:
        return revise(self.network, [text_of(doc) for doc in docs], self.mode)

    def set_annotations(self, docs: Sequence[Doc], scores: list[list[Revision]]) -> None:
        for doc, revisions in zip(docs, scores, strict=True):
            if self.set_heads:
                write_heads(doc, [revision.analysis for revision in revisions])
            edits = [edit for revision in revisions for edit in revision.edits]
            STORE.write(doc, _records(Locator(doc), edits) if edits else {})

    def loss(self, examples: list[Example]) -> torch.Tensor | None:
        return reorder_loss(self.network, [(eg.reference.text, Arrangement.of(eg.reference)) for eg in examples])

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
