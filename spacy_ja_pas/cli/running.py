"""Run ja_pas_context over records, here or in workers, and print each in a format."""

import multiprocessing
import os
import sys
import threading
from argparse import Namespace
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, groupby
from typing import Any, NamedTuple

import torch
from tqdm import tqdm

from ..documents.problems import InputError
from ..documents.records import Layout, Record
from ..loading import load_pipeline
from ..results.streams import Passage, in_batches, passages
from .formats import Format
from .messages import Problems

_LONGEST_FOR_A_WORKER = 200_000  # a worker returns its output whole; longer documents are streamed

Batch = Sequence[tuple[int, Record]]
Output = tuple[str, int]  # some output, and how many characters of input it accounts for


class Job(NamedTuple):
    format: Format
    model: str | None
    components: dict[str, dict[str, Any]]  # their settings


def layout_of(options: Namespace) -> Layout:
    return Layout(options.lines, options.field, options.column, options.sheet, options.id, options.encoding)


def context_settings(options: Namespace) -> dict[str, Any]:
    return {"context_sentences": options.context_sentences, "speakers": options.speakers}


class _Analyser:
    def __init__(self, job: Job) -> None:
        self.job, self.format = job, job.format
        self.nlp = load_pipeline(job.model, job.components)

    def __call__(self, batch: Batch) -> Iterator[Output]:
        done = 0

        def counted(parts: Iterable[Passage]) -> Iterator[Passage]:
            nonlocal done
            for part in parts:
                done += part.doc[-1].idx + len(part.doc[-1]) if len(part.doc) else 0
                yield part

        found = groupby(passages(self.nlp, (record.text for _, record in batch)), lambda passage: passage.number)
        for (number, record), (_, parts) in zip(batch, found, strict=True):
            for text in self.format.write(number, record, counted(parts)):
                yield text, done
                done = 0


def print_all(records: Iterable[Record], job: Job, workers: int, problems: Problems) -> None:
    batches = in_batches(enumerate(records, 1), lambda numbered: numbered[1].text)
    first = next(batches, None)
    if first is None and problems.count:
        return
    analyser = _Analyser(job)
    batches = chain([first] if first else [], batches)
    outputs = _in_workers(analyser, batches, workers) if workers > 1 else chain.from_iterable(map(analyser, batches))
    out = sys.stdout.buffer
    out.write(analyser.format.opening.encode())
    # Results that scroll past on the terminal are their own sign of progress.
    with tqdm(unit=" chars", unit_scale=True, delay=2, disable=sys.stdout.isatty() or None) as progress:
        for text, characters in outputs:
            out.write(text.encode())
            progress.update(characters)
            if sys.stdout.isatty():
                out.flush()
    out.write(analyser.format.closing.encode())


def _in_workers(analyser: _Analyser, batches: Iterable[Batch], workers: int) -> Iterator[Output]:
    """In input order, with only a few batches read ahead."""
    pending: deque[Future[list[Output]]] = deque()
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with ProcessPoolExecutor(workers, context, _start_worker, (analyser.job,)) as pool:
        try:
            for batch in batches:
                is_long = len(batch[0][1].text) > _LONGEST_FOR_A_WORKER
                while len(pending) > (0 if is_long else 2 * workers):
                    yield from pending.popleft().result()
                if is_long:
                    yield from analyser(batch)
                else:
                    pending.append(pool.submit(_work, batch))
            while pending:
                yield from pending.popleft().result()
        except BrokenProcessPool as error:
            raise InputError("a worker process was killed, perhaps for lack of memory; try fewer --jobs") from error


_worker: _Analyser


def _start_worker(job: Job) -> None:
    global _worker
    threading.Thread(target=_end_with_parent, daemon=True).start()
    torch.set_num_threads(1)
    _worker = _Analyser(job)


def _end_with_parent() -> None:
    """A parent that is killed cannot stop its workers, which would wait for work for ever."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _work(batch: Batch) -> list[Output]:
    return list(_worker(batch))
