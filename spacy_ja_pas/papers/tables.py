"""Score the papers' models and the bundled ones in the papers' settings, as Markdown tables."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import spacy
import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..loading import load_pipeline
from ..training.figures import Checks, markdown_table
from ..training.gold import Annotation, Arrangement
from ..training.loop import SUMMARY
from ..training.pas.metrics import in_sentence_checks
from ..training.reorder.metrics import checks
from .bootstrap import Estimate, estimates
from .given import offsets_given
from .grid import PLAN
from .readers import with_bunsetsu_given, with_predicates_given

_PAS = ["ALL", "DEP", "ZERO"]
_PAS_DETAILS = ["precision", "recall", *(f"{kind} {case}" for kind in _PAS[1:] for case in "ガヲニ")]
_REORDER = ["pair", "sentence", "comma", "comma_precision", "comma_recall", "dep", "dep_sentence"]
_COST = ["Steps", "CPU minutes", "Characters a second"]


class _Row(NamedTuple):
    figures: dict[str, Estimate]
    cost: list[str]


def write_tables(corpus: Path, runs: Path, split: str, sentences: int, output: Path) -> None:
    """`sentences`, unless it is 0, limits the second paper's test."""
    plan, blank = srsly.read_json(runs / PLAN), spacy.blank("ja")
    documents = list(with_predicates_given(blank, corpus / "documents" / split, 0))
    shuffled = list(with_bunsetsu_given(blank, corpus / "scrambled" / f"{split}.spacy", sentences))

    def pas_row(folders: Sequence[Path]) -> _Row:
        def check(doc: Doc, reference: Doc) -> Checks:
            return in_sentence_checks(doc, Annotation.of(reference))

        return _row(folders, {"ja_pas_context": {}}, documents, check, _PAS + _PAS_DETAILS)

    def reorder_row(folders: Sequence[Path]) -> _Row:
        def check(doc: Doc, reference: Doc) -> Checks:
            return checks(doc, Arrangement.of(reference))

        return _row(folders, {"ja_reorder_comma": {"mode": "rewrite"}}, shuffled, check, _REORDER)

    pas = {label: pas_row(_best_rate(runs, rates)) for label, rates in plan["pas"].items()} | {"bundled": pas_row([])}
    reorder = {"StateClassifier": reorder_row([runs / plan["reorder"]]), "bundled": reorder_row([])}
    gains = {
        label: [row.figures[name] - pas[f"{label.partition(',')[0]}, 0 previous"].figures[name] for name in _PAS]
        for label, row in pas.items()
        if label.endswith(("1 previous", "2 previous"))
    }
    lines = [
        f"## Predicates given: {len(documents)} documents of {split}\n",
        *_table(_PAS + _COST, {label: [*map(row.figures.get, _PAS), *row.cost] for label, row in pas.items()}),
        *_table(
            _PAS_DETAILS,
            {label: [f"{100 * row.figures[name].value:.1f}" for name in _PAS_DETAILS] for label, row in pas.items()},
        ),
        "Gain over the same model with no previous sentence:\n",
        *_table(_PAS, gains),
        f"## Bunsetsu given: {len(shuffled)} sentences of {split}\n",
        *_table(_REORDER + _COST, {label: [*row.figures.values(), *row.cost] for label, row in reorder.items()}),
    ]
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text("\n".join(lines), "utf-8")
    print(*lines, sep="\n")


def _best_rate(runs: Path, rates: list[list[str]]) -> list[Path]:
    """The seeds of the learning rate that did best on dev."""
    best = max(rates, key=lambda seeds: fmean(srsly.read_json(runs / seed / SUMMARY)["score"] for seed in seeds))
    return [runs / seed for seed in best]


def _row(
    folders: Sequence[Path],
    components: dict[str, Any],
    examples: Sequence[Example],
    check: Callable[[Doc, Doc], Checks],
    names: list[str],
) -> _Row:
    """Pooled over the runs in `folders` or, with none, for the bundled weights."""
    found: list[list[tuple[str, bool]]] = [[] for _ in examples]
    seconds = []
    for model in [str(folder / "model") for folder in folders] or [""]:
        docs, taken = _timed(load_pipeline(model, components), examples)
        seconds.append(taken)
        for own, doc, example in zip(found, docs, examples, strict=True):
            own += check(doc, example.reference)
    summaries = [srsly.read_json(folder / SUMMARY) for folder in folders]
    cost = [
        f"{fmean(summary[key] for summary in summaries) / unit:,.0f}" if summaries else ""
        for key, unit in (("steps", 1), ("cpu_seconds", 60))
    ]
    speed = sum(len(example.text) for example in examples) / fmean(seconds)
    return _Row(estimates(found, names), [*cost, f"{speed:,.0f}"])


def _timed(nlp: Language, examples: Sequence[Example]) -> tuple[list[Doc], float]:
    nlp("雨が降る。")  # loads what is loaded at first use
    docs = [example.predicted.copy() for example in examples]
    start = time.perf_counter()
    with offsets_given(nlp, examples):
        return list(nlp.pipe(docs)), time.perf_counter() - start


def _table(columns: list[str], rows: dict[str, list[Any]]) -> list[str]:
    return [*markdown_table(["Model", *columns], ([label, *cells] for label, cells in rows.items())), ""]
