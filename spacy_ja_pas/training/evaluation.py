"""What follows training: one pipeline from the trained components, its scores, and the bundled weights."""

from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.language import Language
from spacy.training import Corpus

from ..loading import copy_pipe
from ..nn.pipe import BUNDLED

_FOLDERS = {
    "ja_pas_context": ["pas", "distilled/pas"],
    "ja_reorder_comma": ["reorder", "adapted", "distilled/reorder-gold"],
}


def assemble(output: Path) -> None:
    """Each component as it was last trained in this folder or, if it never was, with its bundled weights."""
    nlp = spacy.blank("ja")
    for name, folders in _FOLDERS.items():
        trained = [config for folder in folders if (config := output / folder / "model" / "config.cfg").exists()]
        latest = max(trained, key=lambda config: config.stat().st_mtime, default=None)
        nlp.add_pipe(name, source=spacy.load(latest.parent) if latest else None)
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output / "pipeline")


def evaluate(pipeline: Path, corpus: Path, split: str, metrics: Path) -> None:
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


def bundle(pipeline: Path) -> None:
    trained, default = spacy.load(pipeline), spacy.blank("ja")
    for name in _FOLDERS:
        # Through a default pipe, which refuses weights that `add_pipe` could not load.
        copy_pipe(trained, default, name, {}).to_disk(BUNDLED / name)
