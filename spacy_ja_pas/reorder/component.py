"""The `ja_reorder_comma` pipe."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..nn.pickling import refusing
from ..nn.pipe import TorchPipe
from ..results.garbage import without_collections
from ..results.reading import readings_of
from ..results.refinements import STORE, Record
from ..results.storage import Locator
from ..text.edits import Edit, replaced
from .base import ReorderNetwork
from .decoding import revise
from .heads.merging import write_heads
from .modes import MODES
from .revision import Revision
from .rules.policies import Careful, Rewrite
from .terms import Terms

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
        self.terms = Terms(terms)

    @without_collections()
    def predict(self, docs: Sequence[Doc]) -> list[list[Revision]]:
        network, moves = self.network, self.mode in ("careful", "rewrite")
        is_careful = self.mode in ("careful", "commas")
        policy = Careful(self.min_score, moves) if is_careful else Rewrite(*network.rewrite_biases, moves)
        return revise(network, readings_of(docs), policy, self.terms)

    @without_collections()
    def set_annotations(self, docs: Sequence[Doc], scores: list[list[Revision]]) -> None:
        for doc, revisions in zip(docs, scores, strict=True):
            if self.set_heads:
                write_heads(doc, [revision.parse for revision in revisions])
            edits = [edit for revision in revisions for edit in revision.edits]
            hints = [hint for revision in revisions for hint in revision.hints]
            STORE.write(doc, _records(Locator(doc), edits, hints) if edits or hints else {})


def _records(locator: Locator, edits: list[Edit], hints: list[Edit]) -> dict[int, list[Any]]:
    records: dict[int, list[Any]] = {}
    for group, is_hint in [(edits, False), *(([hint], True) for hint in hints)]:
        for start, end, members in _clusters(locator, group):
            main = max(members, key=lambda edit: edit.kind == "reorder")
            replacement = replaced(locator.text, members, start, end)
            record = Record(
                locator.text[start:end], replacement, main.kind, main.score, main.reason, main.rule, is_hint
            )
            records.setdefault(start, []).append(tuple(record))
    return records


def _clusters(locator: Locator, edits: list[Edit]) -> list[tuple[int, int, list[Edit]]]:
    """The edits widened to whole host tokens; those that then overlap become one."""
    clusters: list[tuple[int, int, list[Edit]]] = []
    for edit in edits:
        span = locator.cover(edit.start, edit.end)
        start, members = span.start_char, [edit]
        if clusters and start < clusters[-1][1]:
            start, _, earlier = clusters.pop()
            members = earlier + members
        clusters.append((start, span.end_char, members))
    return clusters
