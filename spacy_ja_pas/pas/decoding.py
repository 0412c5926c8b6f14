"""Run the network over texts, a bounded batch of sentences at a time, and turn its scores into records."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

import torch

from ..nn.batching import bounded_batches
from ..results.records import BridgeRecord, CoreferenceRecord, FrameRecord
from ..results.relations import CASES, NOUN_RELATIONS
from ..text.sentences import Sentence, split_sentences
from .answers import slots_of
from .base import EncodedBatch, PasNetwork
from .buffer import BufferEntry, RollingBuffer, Turn
from .clauses import clauses_of, topic_of
from .framing import frame_records
from .phrases import Phrases
from .references import bridges, coreferences


@dataclass
class Job:
    """A text, and the records found in it, with offsets into it."""

    text: str
    buffer: RollingBuffer
    speaker: str | None = None
    sentence_starts: list[int] = field(default_factory=list)
    frames: list[FrameRecord] = field(default_factory=list)
    coreferences: list[CoreferenceRecord] = field(default_factory=list)
    bridges: list[BridgeRecord] = field(default_factory=list)


class Settings(NamedTuple):
    min_score: float
    speakers: bool
    has_active_cases: bool


class _Item(NamedTuple):
    job: Job
    sentence: Sentence
    offset: int
    number: int
    turn: Turn


@torch.inference_mode()
def analyse(network: PasNetwork, jobs: Sequence[Job], settings: Settings) -> None:
    """Jobs that share a buffer stand together, in reading order."""
    segments = (segment for job in jobs for segment in _segments(network, job, settings.speakers))
    for batch in bounded_batches(segments, lambda segment: sum(len(item.sentence) for item in segment)):
        encoded = network.encode([[item.sentence for item in segment] for segment in batch])
        with _without_collections():
            _decode(network, encoded, [item for segment in batch for item in segment], settings)


@contextmanager
def _without_collections() -> Iterator[None]:
    """A batch's many small objects die with it. If a collection sees them first, the next must walk the whole heap."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _segments(network: PasNetwork, job: Job, names_speakers: bool) -> Iterator[list[_Item]]:
    buffer, sentences = job.buffer, list(split_sentences(job.text))
    job.sentence_starts = [sentence.start for sentence in sentences]
    speakers = {sentence.speaker for sentence in sentences if sentence.speaker}
    if job.speaker:
        buffer.start_turn(job.speaker, True, None)
    for segment in network.segments(sentences, buffer.size):
        items = []
        for sentence in segment:
            if sentence.speaker and (names_speakers or not job.speaker):
                other = next(iter(speakers - {sentence.speaker})) if len(speakers) == 2 else None
                buffer.start_turn(sentence.speaker, names_speakers, other)
            items.append(_Item(job, sentence, buffer.characters_read, buffer.sentences_read, buffer.turn))
            buffer.sentences_read += 1
        yield items
    buffer.characters_read += len(job.text)


def _decode(network: PasNetwork, encoded: EncodedBatch, items: list[_Item], settings: Settings) -> None:
    earlier, least = list(items[0].job.buffer.sentences), settings.min_score
    entries = [
        BufferEntry(phrases, own, item.offset, item.number, item.turn)
        for item, phrases, own in zip(items, _phrases_of(encoded), encoded.encoded, strict=True)
    ]
    nodes = [node for entry in (*earlier, *entries) for node in entry.nodes()]
    window = encoded, [entry.encoded for entry in earlier], [min(item.number, item.job.buffer.size) for item in items]
    may_have_topic = encoded.is_node.new_tensor([node.entry.number > items[0].job.buffer.size for node in nodes])
    cases = slots_of(network.link(*window), CASES, nodes, may_have_topic, network.temperature, least)
    noun_links = network.link_nouns(*window)
    nouns = (
        slots_of(noun_links, NOUN_RELATIONS, nodes, may_have_topic, network.temperature, least) if noun_links else {}
    )
    for (job, *_), entry in zip(items, entries, strict=True):
        topic = job.buffer.far_topic(entry.number)
        job.coreferences += coreferences(entry, job.buffer.sentences, nouns, topic, least)
        job.bridges += bridges(entry, nouns, topic, least)
        clauses = clauses_of(entry, cases, topic, least)
        job.frames += frame_records(clauses, least, has_active_cases=settings.has_active_cases)
        job.buffer.sentences.append(entry)
        job.buffer.topics.append(topic_of(clauses, topic))


def _phrases_of(batch: EncodedBatch) -> Iterator[Phrases]:
    tags = batch.tags.sigmoid().T.tolist()
    scores, parents = batch.arcs.max(-1)
    firsts = accumulate(map(len, batch.sentences), initial=0)
    for own, first, tree, chances in zip(batch.encoded, firsts, parents.tolist(), scores.exp().tolist(), strict=False):
        yield Phrases(
            own.sentence,
            [tag[first : first + len(own.sentence)] for tag in tags],
            own.heads,
            tree[: len(own.heads)],
            chances,
        )
