"""Put trained components together, and make their weights the package's own."""

from pathlib import Path

import spacy

from ..loading import copy_pipe
from ..nn.pipe import BUNDLED, TorchPipe

_COMPONENTS = ("ja_pas_context", "ja_reorder_comma")


def assemble(pipeline: Path, model: str = "") -> None:
    """Each component from `model` or else as `pipeline` has it or else with its bundled weights."""
    sources = [spacy.load(model)] if model else []
    if (pipeline / "config.cfg").exists():
        sources.append(spacy.load(pipeline, exclude=[name for source in sources for name in source.pipe_names]))
    nlp = spacy.blank("ja")
    for name in _COMPONENTS:
        nlp.add_pipe(name, source=next((source for source in sources if name in source.pipe_names), None))
    pipeline.parent.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(pipeline)


def bundle(pipeline: Path, package: Path = BUNDLED) -> None:
    """Each component replaces the weights of the factory that made it, in half precision."""
    trained, default = spacy.load(pipeline), spacy.blank("ja")
    # Through default pipes, which refuse weights that `add_pipe` could not load, before any is written.
    pipes: list[TorchPipe] = [copy_pipe(trained, default, name, {}) for name in trained.pipe_names]
    for pipe in pipes:
        pipe.to_disk(package / pipe.bundled_name, halved=True)
        print(f"{pipe.name} of {pipeline} is now in {package / pipe.bundled_name}")
