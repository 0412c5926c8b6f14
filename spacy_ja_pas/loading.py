"""The pipeline behind the command line and Spark."""

from collections.abc import Mapping
from typing import Any, cast

import spacy
from spacy.language import Language

from .nn.pipe import TorchPipe


def load_pipeline(model: str | None, components: Mapping[str, Mapping[str, Any]]) -> Language:
    """These components on `blank("ja")`, with `model`'s weights where it has them and those settings that are not None.

    `model` must have the first. Raises OSError, as `spacy.load` does, if it cannot be used.
    """
    nlp = source = spacy.blank("ja")
    if model:
        try:
            source = spacy.load(model)
        except (OSError, ValueError) as error:
            raise OSError(f"{model}: cannot load this pipeline: {str(error).strip().splitlines()[0]}") from error
        if (needed := next(iter(components))) not in source.pipe_names:
            raise OSError(f"{model}: this pipeline has no {needed} component")
    for name, settings in components.items():
        config = {key: value for key, value in settings.items() if value is not None}
        if name in source.pipe_names:
            stored = {key: value for key, value in source.get_pipe_config(name).items() if key != "factory"}
            copy_pipe(source, nlp, name, {**stored, **config})
        else:
            nlp.add_pipe(name, config=config)
    return nlp


def copy_pipe(source: Language, target: Language, name: str, config: dict[str, Any]) -> TorchPipe:
    """Like `add_pipe(source=...)`, which allows no other settings."""
    weights = cast(TorchPipe, source.get_pipe(name)).to_bytes()
    return cast(TorchPipe, target.add_pipe(name, config=config)).from_bytes(weights)
