"""The `ja_pas_context` pipe."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Any

import numpy
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..nn.pickling import refusing
from ..nn.pipe import TorchPipe
from ..results.garbage import without_collections
from ..results.reading import Reading, readings_of
from ..results.records import BRIDGES, COREFERENCES, FRAMES
from ..results.storage import STREAM_BUFFERS, STREAM_SPEAKER
from .base import PasNetwork
from .buffer import RollingBuffer
from .decoding import Analysis, Job, Settings, analyse

__getattr__ = refusing("PasAnalyzer")


class PasPipe(TorchPipe[PasNetwork]):
    def __init__(
        self, vocab: Vocab, model: PasNetwork, name: str, *, context_sentences: int, speakers: bool, **shared: Any
    ) -> None:
        if context_sentences < 0:
            raise ValueError(f"context_sentences must be 0 or more, not {context_sentences}")
        super().__init__(vocab, model, name, **shared)
        self.context_sentences = context_sentences
        self.speakers = speakers

    @property
    def cases(self) -> str:
        """Which cases it has learnt: "surface" ones, or those of the "active" voice."""
        return self.cfg.get("cases", "surface")

    @without_collections()
    def predict(self, docs: Sequence[Doc]) -> list[Analysis]:
        analyses = [Analysis() for _ in docs]
        # Made as they are needed, so that each Doc's buffer goes as soon as the Doc is read.
        jobs = map(self._job, docs, readings_of(docs), analyses)
        analyse(self.network, jobs, Settings(self.min_score, self.speakers, self.cases == "active"))
        return analyses

    @without_collections()
    def set_annotations(self, docs: Sequence[Doc], scores: list[Analysis]) -> None:
        for doc, found in zip(docs, scores, strict=True):
            starts = doc.to_array("IDX").tolist()
            frames = ((*frame[:7], tuple(map(tuple, frame.arguments)), *frame[8:]) for frame in found.frames)
            FRAMES.write(doc, _on_tokens(starts, frames))
            COREFERENCES.write(doc, _on_tokens(starts, found.coreferences))
            BRIDGES.write(doc, _on_tokens(starts, ((*bridge[:2], tuple(bridge.argument)) for bridge in found.bridges)))
            if not doc.has_annotation("SENT_START"):
                _mark_sentences(doc, starts, found.sentence_starts)

    def _job(self, doc: Doc, reading: Reading, found: Analysis) -> Job:
        buffer = doc.user_data.get(STREAM_BUFFERS, {}).setdefault(self.name, RollingBuffer(self.context_sentences))
        return Job(reading, buffer, doc.user_data.get(STREAM_SPEAKER), found)


def _on_tokens(starts: list[int], records: Iterable[Sequence[Any]]) -> dict[int, list[Any]]:
    """Each record under the token that holds its start."""
    found: dict[int, list[Any]] = {}
    for start, *fields in records:
        origin = starts[bisect_right(starts, start) - 1]
        found.setdefault(origin, []).append((start - origin, *fields))
    return found


def _mark_sentences(doc: Doc, starts: list[int], sentence_starts: list[int]) -> None:
    marks: Any = numpy.full((len(doc), 1), -1)
    marks[[0, *(bisect_right(starts, start) - 1 for start in sentence_starts[1:])]] = 1
    doc.from_array(["SENT_START"], marks.astype(numpy.uint64))
