"""The pipeline behind the command line, the language server and Spark."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, cast

import spacy
from spacy.language import Language

from .nn.pipe import TorchPipe
from .results.vocabulary import ForgetfulTokenizer

TRANSFORMER = "trf"


def load_pipeline(model: str | None, components: Mapping[str, Mapping[str, Any]]) -> Language:
    """These components on `blank("ja")`, with `model`'s weights where it has them and those settings that are not None.

    `model` is "trf" or a pipeline, and must have the first. Raises OSError, as `spacy.load` does, if it cannot be used.
    """
    nlp = spacy.blank("ja")
    nlp.tokenizer = ForgetfulTokenizer(nlp.vocab)
    source = _loaded(model) if model and model != TRANSFORMER else spacy.blank("xx")
    names = {source.get_pipe_meta(name).factory.removesuffix("_trf"): name for name in source.pipe_names}
    for number, (factory, settings) in enumerate(components.items()):
        config = {key: value for key, value in settings.items() if value is not None}
        if name := names.get(factory):
            stored = {key: value for key, value in source.get_pipe_config(name).items() if key != "factory"}
            copy_pipe(source, nlp, name, {**stored, **config}, new_name=factory)
        elif not model or number:
            nlp.add_pipe(factory, config=config)
        elif model == TRANSFORMER and nlp.has_factory(f"{factory}_trf"):
            nlp.add_pipe(f"{factory}_trf", name=factory, config=config)
        else:
            raise OSError(f"{model}: this pipeline has no {factory} component")
    return nlp


@lru_cache(maxsize=4)
def load_refiner(model: str | None, mode: str | None, min_score: float | None, terms: tuple[str, ...]) -> Language:
    """Kept, since most files have the same settings."""
    settings = {"mode": mode, "min_score": min_score, "terms": list(terms) or None, "set_heads": False}
    return load_pipeline(model, {"ja_reorder_comma": settings})


def copy_pipe(source: Language, target: Language, name: str, config: dict[str, Any], new_name: str = "") -> TorchPipe:
    """Like `add_pipe(source=...)`, which allows no other settings."""
    weights = cast(TorchPipe, source.get_pipe(name)).to_bytes()
    pipe = target.add_pipe(source.get_pipe_meta(name).factory, name=new_name or name, config=config)
    return cast(TorchPipe, pipe).from_bytes(weights)


def _loaded(model: str) -> Language:
    try:
        return spacy.load(model)
    except (OSError, ValueError) as error:
        raise OSError(f"{model}: cannot load this pipeline: {str(error).strip().splitlines()[0]}") from error
