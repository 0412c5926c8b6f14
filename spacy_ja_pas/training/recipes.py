"""Make the config of a run from a config file, a recipe and the command's options."""

from pathlib import Path
from typing import Any

from spacy.util import load_config
from thinc.api import Config


def training_config(
    path: Path,
    corpus: Path,
    *,
    recipe: str = "",
    start: str = "",
    steps: int | None = None,
    rate: float | None = None,
    encoder: str = "",
    borrow: str = "",
    overrides: dict[str, Any] | None = None,
) -> Config:
    """A recipe is a part of a config. `overrides` are dotted, as for `spacy train`."""
    config = load_config(path, overrides=overrides or {})
    if recipe:
        _update(config, load_config(recipe))
    config["paths"]["corpus"] = corpus.as_posix()
    (name,) = config["nlp"]["pipeline"]
    training, initial = config["training"], config["initialize"]["components"][name]
    if encoder and _set_encoder(config["components"][name]["model"], encoder):
        initial["weights"] = "random"  # the bundled ones are for another encoder
    if start:
        initial["weights"] = start
    if borrow:
        initial["borrow"] = borrow
    if steps:
        training["max_steps"] = steps
    elif steps == 0 and initial["weights"] != "random":
        training["max_steps"], training["optimizer"]["learn_rate"] = 1, 0.0  # to spaCy, 0 steps means no limit
    if rate is not None:
        training["optimizer"]["learn_rate"]["initial_rate"] = rate
    return config


def _update(section: dict[str, Any], changes: dict[str, Any]) -> None:
    """`Config.merge` would keep a setting that is a variable, whatever replaces it.

    A section that names a function replaces the whole of the old one.
    """
    for key, value in changes.items():
        if isinstance(value, dict) and not any(setting.startswith("@") for setting in value):
            _update(section.setdefault(key, {}), value)
        else:
            section[key] = value


def _set_encoder(model: dict[str, Any], name: str) -> bool:
    """Renames a model's transformer or, if it has none, puts one in front of its BiLSTM. Whether that is a change."""
    section = model if "name" in model else model["encoder"]
    if "name" not in section:
        section = model["encoder"] = {"@architectures": "spacy_ja_pas.TransformerEncoder.v1"}
    before, section["name"] = section.get("name"), name
    return before != name
