"""Run the network over texts, a bounded batch of sentences at a time, and turn its scores into records."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, chain
from typing import NamedTuple

import numpy
import torch

from ..nn.batching import bounded_batches
from ..results.reading import Reading
from ..results.records import BridgeRecord, CoreferenceRecord, FrameRecord
from ..results.relations import CASES, NOUN_RELATIONS
from ..text.sentences import Sentence
from .answers import slots_of
from .base import EncodedBatch, PasNetwork
from .buffer import BufferEntry, RollingBuffer, Turn
from .clauses import clauses_of, topic_of
from .framing import frame_records
from .phrases import Phrases
from .references import bridges, coreferences


@dataclass
class Analysis:
    """What is found in a text, with offsets into it."""

    sentence_starts: list[int] = field(default_factory=list)
    frames: list[FrameRecord] = field(default_factory=list)
    coreferences: list[CoreferenceRecord] = field(default_factory=list)
    bridges: list[BridgeRecord] = field(default_factory=list)


class Job(NamedTuple):
    reading: Reading
    buffer: RollingBuffer
    speaker: str | None
    found: Analysis  # to be filled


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
def analyse(network: PasNetwork, jobs: Iterable[Job], settings: Settings) -> None:
    """Jobs that share a buffer stand together, in reading order."""
    segments = (segment for job in jobs for segment in _segments(network, job, settings.speakers))
    for batch in bounded_batches(segments, lambda segment: sum(len(item.sentence) for item in segment)):
        encoded = network.encode([[item.sentence for item in segment] for segment in batch])
        _decode(network, encoded, [item for segment in batch for item in segment], settings)


def _segments(network: PasNetwork, job: Job, names_speakers: bool) -> Iterator[list[_Item]]:
    buffer, (text, sentences) = job.buffer, job.reading
    job.found.sentence_starts = [sentence.start for sentence in sentences]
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
    buffer.characters_read += len(text)


def _decode(network: PasNetwork, encoded: EncodedBatch, items: list[_Item], settings: Settings) -> None:
    earlier, least = list(items[0].job.buffer.sentences), settings.min_score
    entries = [
        BufferEntry(phrases, own, item.offset, item.number, item.turn)
        for item, phrases, own in zip(items, _phrases_of(encoded), encoded.encoded, strict=True)
    ]
    by_entry = {entry: entry.nodes() for entry in (*earlier, *entries)}
    nodes = list(chain.from_iterable(by_entry.values()))
    window = encoded, [entry.encoded for entry in earlier], [min(item.number, item.job.buffer.size) for item in items]
    may_have_topic = numpy.repeat(
        [entry.number > items[0].job.buffer.size for entry in by_entry], [len(own) for own in by_entry.values()]
    )
    cases = slots_of(network.link(*window), CASES, nodes, may_have_topic, network.temperature, least)
    noun_links = network.link_nouns(*window)
    nouns = (
        slots_of(noun_links, NOUN_RELATIONS, nodes, may_have_topic, network.temperature, least) if noun_links else {}
    )
    for item, entry in zip(items, entries, strict=True):
        buffer, found = item.job.buffer, item.job.found
        own, topic = by_entry[entry], buffer.far_topic(entry.number)
        found.coreferences += coreferences(own, buffer.sentences, nouns, topic, least)
        found.bridges += bridges(own, nouns, topic, least)
        clauses = clauses_of(own, cases, topic, least)
        found.frames += frame_records(clauses, least, has_active_cases=settings.has_active_cases)
        buffer.sentences.append(entry)
        buffer.topics.append(topic_of(clauses, topic))


def _phrases_of(batch: EncodedBatch) -> Iterator[Phrases]:
    tags = batch.tags.sigmoid().T.numpy(force=True)
    scores, parents = batch.arcs.max(-1)
    trees, chances = parents.numpy(force=True), scores.exp().numpy(force=True)
    firsts = list(accumulate(map(len, batch.sentences), initial=0))
    for at, own in enumerate(batch.encoded):
        words, nodes = slice(firsts[at], firsts[at + 1]), slice(len(own.heads))
        yield Phrases(
            own.sentence, tags[:, words].tolist(), own.heads, trees[at, nodes].tolist(), chances[at, nodes].tolist()
        )
