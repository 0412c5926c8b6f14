"""Score a pipeline on each corpus, and in each mode."""

from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.training import Corpus


def write_scores(pipeline: Path, corpus: Path, split: str, metrics: Path) -> None:
    runs: dict[str, tuple[Language, Path]] = {}
    pas = spacy.load(pipeline, enable=["ja_pas_context"])
    for file in sorted((corpus / "documents" / split).glob("*.spacy")):
        runs[file.stem] = pas, file
    for mode in ("rewrite", "careful"):
        nlp = spacy.load(pipeline, enable=["ja_reorder_comma"], config={"components.ja_reorder_comma.mode": mode})
        runs[mode] = nlp, corpus / "scrambled" / f"{split}.spacy"
    results: dict[str, Any] = {}
    for name, (nlp, file) in runs.items():
        scores = nlp.evaluate(list(Corpus(file)(nlp)))
        results[name] = {key: value for key, value in scores.items() if key.startswith(("pas_", "reorder_"))}
        shown = (f"{key} {100 * value:.1f}" for key, value in results[name].items() if isinstance(value, float))
        print(f"{name} ({split}): {', '.join(shown)}", flush=True)
    metrics.parent.mkdir(parents=True, exist_ok=True)
    srsly.write_json(metrics, results)
