"""The `ja_reorder_comma` pipe."""

from collections.abc import Iterable, Sequence
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..gold import Arrangement
from ..nn.pipe import TorchPipe
from .decoding import Revision, revise
from .edits import Edit, apply_edits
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
        return revise(self.network, [doc.text for doc in docs], self.mode)

    def set_annotations(self, docs: Sequence[Doc], scores: list[list[Revision]]) -> None:
        for doc, revisions in zip(docs, scores, strict=True):
            if self.set_heads:
                write_heads(doc, [revision.analysis for revision in revisions])
            edits = [edit for revision in revisions for edit in revision.edits]
            aligned = _on_tokens(doc, revisions[0].analysis.draft.sentence.source, edits) if edits else []
            STORE.write(doc, {start: [(end - start, *fields)] for start, end, *fields in aligned})

    def loss(self, examples: list[Example]) -> torch.Tensor | None:
        return reorder_loss(self.network, [(eg.reference.text, Arrangement.of(eg.reference)) for eg in examples])

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return score_reorder(examples)


def _on_tokens(doc: Doc, text: str, edits: list[Edit]) -> list[Edit]:
    """Widen edits to whole host tokens, joining those that then overlap."""
    clusters: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        span = doc.char_span(edit.start, edit.end, alignment_mode="expand")
        start, members = span.start_char, [edit]
        if clusters and start < clusters[-1][1]:
            start, _, earlier = clusters.pop()
            members = earlier + members
        clusters.append((start, span.end_char, members))
    return [
        Edit(start, end, apply_edits(text, members, start, end), *max(members, key=lambda e: e.kind == "reorder")[3:])
        for start, end, members in clusters
    ]
