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
from collections import deque
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import spacy
from prose import mixed_paragraphs
from spacy.language import Language
from spacy.tokens import Doc

from spacy_ja_pas import Stream
from spacy_ja_pas.cli.formats import FORMATS
from spacy_ja_pas.text.sentences import split_sentences
from spacy_ja_pas.training.figures import markdown_table

PAS, REORDER = "ja_pas_context", "ja_reorder_comma"
JA_PAS = (sys.executable, "-m", "spacy_ja_pas")
GINZA_PROGRAM = "import spacy, sys; [0 for _ in spacy.load('ja_ginza').pipe(open(sys.argv[1]), batch_size=64)]"
# A process inherits its parent's peak memory, so a small launcher stands between.
LAUNCHER = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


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


def library(prose: str, repeats: int) -> None:
    # Each repeat reads text that no earlier one has, so that no cache is warmer than in real use.
    paragraphs = mixed_paragraphs(prose, 20_000 * repeats)
    sets = {
        "ja_ginza": pipeline("ja_ginza"),
        PAS: pipeline("blank", PAS),
        REORDER: pipeline("blank", REORDER),
        "both": pipeline("blank", PAS, REORDER),
        f"ja_ginza + {PAS}": pipeline("ja_ginza", PAS),
        f"ja_ginza + {REORDER}": pipeline("ja_ginza", REORDER),
        "ja_ginza + both": pipeline("ja_ginza", PAS, REORDER),
    }
    runs: dict[tuple[str, str], list[float]] = {}
    for repeat in range(repeats):
        texts = paragraphs[repeat::repeats]
        long = "\n".join(texts)[:15_000]
        sentences = [t[s.start : s.end] for t in texts for s in split_sentences(t) if 35 <= s.end - s.start <= 45][:40]
        for name, nlp in sets.items():
            runs.setdefault((name, "pipe"), []).append(sum(map(len, texts)) / seconds(partial(nlp.pipe, texts)))
            runs.setdefault((name, "long"), []).append(len(long) / seconds(partial(map, nlp, [long])))
            runs.setdefault((name, "one"), []).extend(1000 * seconds(partial(map, nlp, [s])) for s in sentences)
    cells = {key: median(values) for key, values in runs.items()}

    def cell(name: str, kind: str) -> str:
        return f"{cells[name, kind]:,.{int(kind == 'one')}f} ({cells[name, kind] / cells['ja_ginza', kind]:.2f}×)"

    header = "Pipeline", "`nlp.pipe`, paragraphs: chars/s", "One 15,000-character Doc: chars/s", "One sentence: ms"
    table(header, *((name, cell(name, "pipe"), cell(name, "long"), cell(name, "one")) for name in sets))

    both, pas = sets["both"], sets[PAS]
    jobs = {
        f"{PAS}, reading every field": lambda: read_every_field(pas.pipe(paragraphs)),
        f"{REORDER}, reading `refined_text`": lambda: (doc._.refined_text for doc in sets[REORDER].pipe(paragraphs)),
        f"{PAS}, a stream of paragraphs": lambda: map(Stream(pas), paragraphs),
        "both, `nlp(text)` on each paragraph": lambda: map(both, paragraphs),
        "both, `n_process=2`": lambda: both.pipe(paragraphs, n_process=2, batch_size=128),
    }
    rates = {
        name: sum(map(len, paragraphs)) / median(seconds(job) for _ in range(repeats)) for name, job in jobs.items()
    }
    baseline = cells["ja_ginza", "pipe"]
    table(("Use", "chars/s"), *((name, f"{rate:,.0f} ({rate / baseline:.1f}×)") for name, rate in rates.items()))


def transformer(prose: str, repeats: int) -> None:
    texts = mixed_paragraphs(prose, 8_000)
    pipelines = {"ja_ginza": pipeline("ja_ginza"), f"{PAS}_trf": pipeline("blank", f"{PAS}_trf")}
    jobs = {name: partial(nlp.pipe, texts) for name, nlp in pipelines.items()}
    rates = {name: sum(map(len, texts)) / median(seconds(job) for _ in range(repeats)) for name, job in jobs.items()}
    table(
        ("Model", "chars/s"),
        *((name, f"{rate:,.0f} ({rate / rates['ja_ginza']:.2f}×)") for name, rate in rates.items()),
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


def input_file(prose: str, characters: int, separator: str = "\n\n") -> Path:
    text = separator.join(mixed_paragraphs(prose, characters))
    path = Path(SCRATCH.name, f"{characters}.md")
    path.write_text(((text + separator) * (characters // len(text) + 1))[:characters], "utf-8")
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
    files = [input_file(prose, megabytes * 1_000_000 // 3) for megabytes in (1, 10)]
    jobs = ("analyze --format jsonl", "refine --check")
    rows = [
        (f"`{job}`", *("{1:.0f} CPU s, {2:.0f} MB".format(*process(*JA_PAS, *job.split(), file)) for file in files))
        for job in jobs
    ]
    table(("Whole process", "One file of 1 MB", "One file of 10 MB"), *rows)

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
