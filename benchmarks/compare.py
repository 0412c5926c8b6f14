"""The teachers, the bundled models and ja_ginza side by side.

usage: python benchmarks/compare.py [--split test] [--teachers training/teacher/pipeline] [--rows ROW...]
"""

import argparse
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Corpus, Example

from spacy_ja_pas.loading import load_pipeline
from spacy_ja_pas.results import refinements
from spacy_ja_pas.results.records import FRAMES, ArgumentRecord
from spacy_ja_pas.training.gold import Arrangement
from spacy_ja_pas.training.pas.metrics import score_pas
from spacy_ja_pas.training.reorder.metrics import score_reorder


def case_of(token: Token) -> str | None:
    if token.dep_.startswith("nsubj"):
        return "ガ"
    if token.dep_ == "obj":
        return "ヲ"
    return "ニ" if any(child.dep_ == "case" and child.text == "に" for child in token.children) else None


@Language.component("arcs_as_arguments")
def arcs_as_arguments(doc: Doc) -> Doc:
    """What an analyst gets from a dependency parse: subjects, objects and に phrases, and no rewriting."""
    records = {}
    for head in doc:
        cases = ((child, case_of(child)) for child in head.children)
        offsets = ((child, case, child.idx - head.idx) for child, case in cases if case)
        if arguments := [ArgumentRecord(case, c.text, "dep", 1.0, 0, at, at) for c, case, at in offsets]:
            records[head.idx] = [(0, head.text, len(head), head.lemma_, False, "active", False, arguments)]
    FRAMES.write(doc, records)
    refinements.STORE.write(doc, {})
    return doc


def pipeline(row: str, teachers: str, name: str, settings: dict[str, str]) -> Language:
    if row != "ja_ginza":
        return load_pipeline(teachers if row == "teacher" else None, {name: settings})
    nlp = spacy.load("ja_ginza")
    nlp.add_pipe("arcs_as_arguments")
    return nlp


def predicted(nlp: Language, references: list[Doc]) -> list[Example]:
    return list(map(Example, nlp.pipe(doc.text for doc in references), references))


def references_in(file: Path) -> list[Doc]:
    return [example.reference for example in Corpus(file)(spacy.blank("ja"))]


def show(label: str, figures: dict[str, float]) -> None:
    print(f"{label}: {', '.join(f'{name} {100 * value:.1f}' for name, value in figures.items())}", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--corpus", type=Path, default=Path("corpus"))
parser.add_argument("--split", default="dev")
parser.add_argument("--teachers", default="training/teacher/pipeline")
parser.add_argument("--rows", nargs="+", default=["teacher", "bundled", "ja_ginza"])
options = parser.parse_args()

golds = ((doc, Arrangement.of(doc)) for doc in references_in(options.corpus / "scrambled" / f"{options.split}.spacy"))
shuffled = [doc for doc, gold in golds if gold.is_shuffled and not gold.has_commas]
for row in options.rows:
    nlp = pipeline(row, options.teachers, "ja_pas_context", {})
    for file in sorted((options.corpus / "documents" / options.split).glob("*.spacy")):
        scores = score_pas(predicted(nlp, references_in(file)))
        figures = {
            name: scores[f"pas_{name}"] for name in ("f", "direct_f", "zero_f", "nominal_f", "calibration_error")
        }
        show(f"{row}, {file.stem}", figures | {"intra_zero_f": scores["pas_per_kind"]["intra_zero"]["f"]})
    nlp = pipeline(row, options.teachers, "ja_reorder_comma", {"mode": "rewrite"})
    show(f"{row}, rewrite", score_reorder(predicted(nlp, shuffled)))
