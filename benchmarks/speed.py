"""Throughput, latency, start-up time and peak memory beside ja_ginza's, in one run, as Markdown tables.

usage: python benchmarks/speed.py PROSE_FOLDER [SECTION...]

Every figure is a median of --repeats runs, except those of the `scale` and `spark` sections, which run once.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

import spacy
from prose import mixed_paragraphs, next_paragraphs, with_distinct_words
from spacy.language import Language
from spacy.tokens import Doc

from spacy_ja_pas import Stream
from spacy_ja_pas.cli.formats import FORMATS
from spacy_ja_pas.text.sentences import split_sentences
from spacy_ja_pas.training.figures import markdown_table

PAS, REORDER = "ja_pas_context", "ja_reorder_comma"
SAMPLE, LONG_DOC = 20_000, 15_000  # in characters
JA_PAS = (sys.executable, "-m", "spacy_ja_pas")
GINZA_PROGRAM = "import spacy, sys; [0 for _ in spacy.load('ja_ginza').pipe(open(sys.argv[1]), batch_size=64)]"
# A process inherits its parent's peak memory, so a small launcher stands between.
LAUNCHER = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


Job = Callable[[list[str]], Iterable[object]]


@cache
def pipeline(host: str, *names: str) -> Language:
    nlp = spacy.blank("ja") if host == "blank" else spacy.load(host)
    for name in names:
        nlp.add_pipe(name)
    nlp("太郎はパンを買った。")
    return nlp


def seconds(job: Callable[[], Iterable[object]]) -> float:
    start = time.perf_counter()
    deque(job(), maxlen=0)
    return time.perf_counter() - start


def table(header: Iterable[object], *rows: Iterable[object]) -> None:
    print(*markdown_table(list(map(str, header)), rows), "", sep="\n", flush=True)


def read_every_field(docs: Iterable[Doc]) -> Iterable[object]:
    return ([item.to_dict() for item in (*doc._.pas, *doc._.entities, *doc._.bridging)] for doc in docs)


def rate(job: Job, texts: list[str]) -> float:
    """In characters a second."""
    return sum(map(len, texts)) / seconds(partial(job, texts))


def library(prose: str, repeats: int) -> None:
    sets = {
        "ja_ginza": pipeline("ja_ginza"),
        PAS: pipeline("blank", PAS),
        REORDER: pipeline("blank", REORDER),
        "both": pipeline("blank", PAS, REORDER),
        "ja_ginza + both": pipeline("ja_ginza", PAS, REORDER),
    }
    pas, reorder, both = sets[PAS], sets[REORDER], sets["both"]
    uses: dict[str, Job] = {
        f"{PAS}, reading every field": lambda texts: read_every_field(pas.pipe(texts)),
        f"{REORDER}, reading `refined_text`": lambda texts: (doc._.refined_text for doc in reorder.pipe(texts)),
        "both, `nlp(text)` on each paragraph": partial(map, both),
        f"{PAS}, a stream of paragraphs": partial(map, Stream(pas)),
        "both, a stream of paragraphs": partial(map, Stream(both)),
        "both, `n_process=2`": partial(both.pipe, n_process=2, batch_size=128),
    }
    # Each run reads text that no earlier one has, so that no cache is warmer than in real use.
    unread = cycle(mixed_paragraphs(prose, 2 * repeats * SAMPLE * (2 * len(sets) + len(uses))))
    runs: dict[tuple[str, str], list[float]] = defaultdict(list)
    for _ in range(repeats):
        for name, nlp in sets.items():
            runs[name, "pipe"].append(rate(nlp.pipe, next_paragraphs(unread, SAMPLE)))
            runs[name, "long"].append(rate(nlp.pipe, ["\n".join(next_paragraphs(unread, LONG_DOC))[:LONG_DOC]]))
            sentences = (text[s.start : s.end] for text in unread for s in split_sentences(text))
            chosen = list(islice((sentence for sentence in sentences if 35 <= len(sentence) <= 45), 20))
            runs[name, "one"] += (1000 * seconds(partial(map, nlp, [sentence])) for sentence in chosen)
        for name, job in uses.items():
            runs[name, "pipe"].append(rate(job, next_paragraphs(unread, SAMPLE)))
    cells = {key: median(values) for key, values in runs.items()}

    def cell(name: str, kind: str) -> str:
        return f"{cells[name, kind]:,.{int(kind == 'one')}f} ({cells[name, kind] / cells['ja_ginza', kind]:.2f}×)"

    def row(name: str) -> tuple[str, ...]:
        long_over_short = cells[name, "long"] / cells[name, "pipe"]
        return name, cell(name, "pipe"), cell(name, "long"), f"{long_over_short:.2f}", cell(name, "one")

    kinds = "`nlp.pipe`, paragraphs: chars/s", f"One {LONG_DOC:,}-character Doc: chars/s", "That over paragraphs"
    table(("Pipeline", *kinds, "One sentence: ms"), *map(row, sets))
    table(("Use", "chars/s"), *((name, cell(name, "pipe")) for name in uses))


def transformer(prose: str, repeats: int) -> None:
    pipelines = {"ja_ginza": pipeline("ja_ginza"), f"{PAS}_trf": pipeline("blank", f"{PAS}_trf")}
    unread = cycle(mixed_paragraphs(prose, 8_000 * repeats))
    samples = [next_paragraphs(unread, 8_000) for _ in range(repeats)]
    runs = [[rate(nlp.pipe, texts) for nlp in pipelines.values()] for texts in samples]
    rates = dict(zip(pipelines, map(median, zip(*runs, strict=True)), strict=True))
    table(
        ("Model", "chars/s"), *((name, f"{own:,.0f} ({own / rates['ja_ginza']:.2f}×)") for name, own in rates.items())
    )


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def process(*command: str | Path, repeats: int = 1) -> Usage:
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        cpu, kilobytes = subprocess.check_output([sys.executable, "-c", LAUNCHER, *command]).split()
        runs.append((time.perf_counter() - start, float(cpu), int(kilobytes) / 1024))
    return Usage(*map(median, zip(*runs, strict=True)))


def input_file(prose: str, characters: int, *, distinct: bool = False) -> Path:
    text = "\n\n".join(next_paragraphs(cycle(mixed_paragraphs(prose, characters)), characters))
    path = Path(SCRATCH.name, f"{characters}-{distinct}.md")
    path.write_text((with_distinct_words(text) if distinct else text)[:characters], "utf-8")
    return path


def commands(prose: str, repeats: int) -> None:
    files = [input_file(prose, size) for size in (2_000, 40_000)]
    jobs = {
        "ja_ginza: load and parse": (sys.executable, "-c", GINZA_PROGRAM),
        **{f"`analyze --format {name}`": (*JA_PAS, "analyze", "--format", name) for name in FORMATS},
        "`analyze --lines`": (*JA_PAS, "analyze", "--lines"),
        "`analyze --lines --jobs 2`": (*JA_PAS, "analyze", "--lines", "--jobs", "2"),
        **{f"`refine {flag}`": (*JA_PAS, "refine", flag) for flag in ("--check", "--diff", "--mode=rewrite")},
    }
    rows = [
        (name, *("{0:.1f} s, {2:.0f} MB".format(*process(*job, file, repeats=repeats)) for file in files))
        for name, job in jobs.items()
    ]
    table(("Whole process", "A page of 2,000 characters", "40,000 characters"), *rows)
    print(f"`ja-pas --help`: {process(*JA_PAS, '--help', repeats=repeats)[0]:.2f} s\n")


def scale(prose: str, repeats: int) -> None:
    rows = []
    for words, distinct in (("prose", False), ("all distinct", True)):
        files = [input_file(prose, megabytes * 1_000_000 // 3, distinct=distinct) for megabytes in (1, 10)]
        for job in ("analyze --format jsonl", "refine --check"):
            small, large = (process(*JA_PAS, *job.split(), file) for file in files)
            costs = (f"{usage.cpu_seconds:.0f} CPU s, {usage.megabytes:.0f} MB" for usage in (small, large))
            rows.append((f"`{job}`", words, *costs, f"{large.megabytes - small.megabytes:+.0f} MB"))
    table(("Whole process", "Words", "One file of 1 MB", "One file of 10 MB", "Growth"), *rows)

    nlp, rows = pipeline("blank", PAS, REORDER), []
    sentences = [t[s.start : s.end] for t in mixed_paragraphs(prose, 1_000_000) for s in split_sentences(t)]
    short = [sentence for sentence in sentences if len(sentence) < 30]
    for number, _ in enumerate(nlp.pipe((short[at % len(short)] for at in range(100_000)), batch_size=256), 1):
        if number in (10_000, 50_000, 100_000):
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            rows.append((f"{number:,}", f"{pages * os.sysconf('SC_PAGE_SIZE') / 2**20:.0f}"))
    table(("Docs through both components", "Resident MB"), *rows)


def spark(prose: str, repeats: int) -> None:
    from pyspark.sql import SparkSession

    from spacy_ja_pas.spark import with_frames, with_refined_text

    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable)
    session = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
    paragraphs = mixed_paragraphs(prose, 600_000)
    sentences = sum(1 for paragraph in paragraphs for _ in split_sentences(paragraph))
    texts = session.createDataFrame([(paragraph,) for paragraph in paragraphs], "text string").repartition(2).cache()
    rows = []
    for function in (with_frames, with_refined_text):
        function(texts.sample(0.01)).collect()  # starts the workers
        start = time.perf_counter()
        function(texts).write.format("noop").mode("overwrite").save()
        rows.append((f"`{function.__name__}`", f"{2 * (time.perf_counter() - start) / sentences * 1e6 / 3600:.2f}"))
    table((f"Sentences of {sum(map(len, paragraphs)) / sentences:.0f} characters", "Core-hours a million"), *rows)


SECTIONS = {section.__name__: section for section in (library, transformer, commands, scale, spark)}
SCRATCH = tempfile.TemporaryDirectory()

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prose")
    parser.add_argument("sections", nargs="*", default=list(SECTIONS), help=", ".join(SECTIONS))
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    for section in options.sections:
        SECTIONS[section](options.prose, options.repeats)
