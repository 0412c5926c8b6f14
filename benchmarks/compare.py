"""The arguments and links of the transformer model, the bundled one and ja_ginza, side by side.

usage: python benchmarks/compare.py [--split test] [--rows ROW...]
"""

import argparse
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Corpus, Example

from spacy_ja_pas.loading import load_pipeline
from spacy_ja_pas.results.records import FRAMES, ArgumentRecord
from spacy_ja_pas.training.figures import markdown_table
from spacy_ja_pas.training.pas.metrics import score_pas

FIGURES = ("f", "direct_f", "zero_f", "nominal_f", "compound_f", "coreference_f", "bridging_f")


def case_of(token: Token) -> str | None:
    if token.dep_.startswith("nsubj"):
        return "ガ"
    if token.dep_ == "obj":
        return "ヲ"
    return "ニ" if any(child.dep_ == "case" and child.text == "に" for child in token.children) else None


@Language.component("arcs_as_arguments")
def arcs_as_arguments(doc: Doc) -> Doc:
    """What an analyst gets from a dependency parse: subjects, objects and に phrases."""
    records = {}
    for head in doc:
        cases = ((child, case_of(child)) for child in head.children)
        offsets = ((child, case, child.idx - head.idx) for child, case in cases if case)
        if arguments := [ArgumentRecord(case, c.text, "dep", 1.0, 0, at, at) for c, case, at in offsets]:
            records[head.idx] = [(0, head.text, len(head), head.lemma_, False, "active", False, arguments)]
    FRAMES.write(doc, records)
    return doc


def pipeline(row: str) -> Language:
    if row != "ja_ginza":
        return load_pipeline(None if row == "bundled" else row, {"ja_pas_context": {}})
    nlp = spacy.load("ja_ginza")
    nlp.add_pipe("arcs_as_arguments")
    return nlp


def figures(row: str, nlp: Language, file: Path) -> list[str]:
    references = [example.reference for example in Corpus(file)(nlp)]
    scores = score_pas(map(Example, nlp.pipe(doc.text for doc in references), references))
    percentages = (f"{100 * scores[f'pas_{name}']:.1f}" for name in FIGURES)
    return [file.stem, row, *percentages, f"{scores['pas_calibration_error']:.3f}"]


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--corpus", type=Path, default=Path("corpus"))
parser.add_argument("--split", default="dev")
parser.add_argument("--rows", nargs="+", default=["trf", "bundled", "ja_ginza"], help="these, or a pipeline's folder")
options = parser.parse_args()

files = sorted((options.corpus / "documents" / options.split).glob("*.spacy"))
rows = (figures(row, nlp, file) for row in options.rows for nlp in [pipeline(row)] for file in files)
for line in markdown_table(["Corpus", "Model", *FIGURES, "calibration error"], rows):
    print(line, flush=True)
