"""The pipeline that a command runs."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .problems import InputError

if TYPE_CHECKING:
    from spacy.language import Language


def load_pipeline(model: str | None, components: Mapping[str, Mapping[str, Any]]) -> "Language":
    """These components on `blank("ja")`: with `model`'s weights where it has them, and with the settings not None."""
    import spacy

    try:
        source = spacy.load(model) if model else spacy.blank("ja")
    except (OSError, ValueError) as error:
        raise InputError(f"{model}: cannot load this pipeline: {str(error).strip().splitlines()[0]}") from error
    if model and next(iter(components)) not in source.pipe_names:
        raise InputError(f"{model}: this pipeline has no {next(iter(components))} component")
    nlp = spacy.blank("ja") if model else source
    for name, settings in components.items():
        config = {key: value for key, value in settings.items() if value is not None}
        if name in source.pipe_names:
            stored = {key: value for key, value in source.get_pipe_config(name).items() if key != "factory"}
            nlp.add_pipe(name, config={**stored, **config}).from_bytes(source.get_pipe(name).to_bytes())
        else:
            nlp.add_pipe(name, config=config)
    return nlp
