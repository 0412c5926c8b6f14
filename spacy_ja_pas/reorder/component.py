"""The `ja_reorder_comma` pipe."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..nn.pickling import refusing
from ..nn.pipe import TorchPipe
from ..results.refinements import STORE
from ..results.storage import Locator, text_of
from ..text.edits import Edit, replaced
from .base import ReorderNetwork
from .decoding import Revision, revise
from .heads.merging import write_heads
from .modes import MODES
from .rules.policies import Careful, Rewrite

__getattr__ = refusing("Reorderer")


class ReorderPipe(TorchPipe[ReorderNetwork]):
    def __init__(
        self,
        vocab: Vocab,
        model: ReorderNetwork,
        name: str,
        *,
        mode: str,
        set_heads: bool,
        terms: Sequence[str],
        **shared: Any,
    ) -> None:
        if mode not in MODES:
            raise ValueError(f"mode must be one of {', '.join(MODES)}, not {mode!r}")
        super().__init__(vocab, model, name, **shared)
        self.mode = mode
        self.set_heads = set_heads
        self.terms = terms

    def predict(self, docs: Sequence[Doc]) -> list[list[Revision]]:
        careful = Careful(self.min_score, moves=self.mode == "careful")
        mode = Rewrite(*self.network.rewrite_biases) if self.mode == "rewrite" else careful
        return revise(self.network, [text_of(doc) for doc in docs], mode)

    def set_annotations(self, docs: Sequence[Doc], scores: list[list[Revision]]) -> None:
        for doc, revisions in zip(docs, scores, strict=True):
            if self.set_heads:
                write_heads(doc, [revision.parse for revision in revisions])
            edits = [edit for revision in revisions for edit in revision.edits]
            STORE.write(doc, _records(Locator(doc), edits) if edits else {})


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
