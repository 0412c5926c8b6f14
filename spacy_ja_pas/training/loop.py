"""Train from a spaCy config, like `spacy train`, but resuming where an interrupted run stopped."""

import hashlib
import time
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import srsly
import torch
from more_itertools import mark_ends
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.corpus import walk_corpus
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches
from spacy.util import load_config, registry, resolve_dot_names
from thinc.api import Config, require_gpu
from tqdm import tqdm

from ..nn.pipe import TorchPipe, own_weights

SUMMARY = "summary.json"


@dataclass
class _Progress:
    steps: int = 0
    cpu_seconds: float = 0
    score: float = -1  # of the model that is kept
    kept_step: int = 0


def train(config_path: Path, output: Path, overrides: dict[str, Any], gpu_id: int = -1, encoder: str = "") -> None:
    """Writes `output/model`: with `patience` the best on dev, and otherwise the last, where the schedule ends."""
    config = load_config(config_path, overrides=overrides)
    if encoder:
        _set_encoder(config, encoder)
    if gpu_id >= 0:
        require_gpu(gpu_id)
    nlp = init_nlp(config, use_gpu=gpu_id)
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    optimizer, patience, steps = settings["optimizer"], settings["patience"], settings["max_steps"] or None
    checkpoint = _Checkpoint(nlp, output / "checkpoint.pt")
    progress = checkpoint.restore()
    epochs = create_train_batches(nlp, train_corpus, settings["batcher"], settings["max_epochs"])
    batches = mark_ends(batch for _, batch in islice(epochs, steps))
    for _ in islice(batches, progress.steps):
        optimizer.step_schedules()
    if progress.steps:
        print(f"Resuming {output} from step {progress.steps}", flush=True)

    dev = list(dev_corpus(nlp))
    losses: dict[str, float] = {}
    for _, is_last, batch in tqdm(batches, initial=progress.steps, total=steps, unit="step", disable=None):
        if patience and progress.steps - progress.kept_step >= patience:
            break
        progress.steps += 1
        torch.manual_seed(settings["seed"] * 2**32 + progress.steps)  # a resumed run then gives the same weights
        start = time.process_time()
        nlp.update(batch, drop=settings["dropout"], sgd=optimizer, losses=losses)
        optimizer.step_schedules()
        progress.cpu_seconds += time.process_time() - start
        if progress.steps % settings["eval_frequency"] == 0 or is_last:
            scores = nlp.evaluate(dev)
            weights = {name: weight or 0 for name, weight in settings["score_weights"].items() if name in scores}
            score = sum(weight * scores[name] for name, weight in weights.items())
            if score > progress.score or not patience:
                progress.score, progress.kept_step = score, progress.steps
                if patience:
                    _save(nlp, output)
            checkpoint.save(progress)
            shown = "  ".join(f"{name} {100 * scores[name]:.1f}" for name in weights)
            tqdm.write(f"{output}  step {progress.steps}  loss {sum(losses.values()):.1f}  {shown}")
            losses = {}
    if not patience:
        _save(nlp, output)
    srsly.write_json(output / SUMMARY, asdict(progress))


def _set_encoder(config: Config, name: str) -> None:
    """Renames a config's transformer or, if it has none, puts one in front of its BiLSTM."""
    for component in config["components"].values():
        model = component["model"]
        if "name" in model:
            model["name"] = name
        elif "name" in model["encoder"]:
            model["encoder"]["name"] = name
        else:
            model["encoder"] = {"@architectures": "spacy_ja_pas.TransformerEncoder.v1", "name": name}


def _save(nlp: Language, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output / "model")


class _Checkpoint:
    def __init__(self, nlp: Language, path: Path) -> None:
        self.path = path
        self.pipes = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, TorchPipe)}
        # Other settings, data or starting weights make another run, which must not continue this one.
        digest = hashlib.sha256(nlp.config.to_str().encode())
        config = nlp.config.interpolate()
        data = filter(None, map(config["paths"].get, ("train", "prose", "lessons", "trees")))
        files = [file for path in data for file in sorted(walk_corpus(Path(path), ".spacy"))]
        for name, settings in config["initialize"]["components"].items():
            for key, source in settings.items():
                if source and source != "random":
                    folder = Path(source) if key == "transformer" else self.pipes[name].folder_of(source)
                    files += folder.glob("*.safetensors")
        for file in files:
            digest.update(file.read_bytes())
        self.run = digest.hexdigest()

    def save(self, progress: _Progress) -> None:
        pipes = {name: (own_weights(p.model), p.optimizer.state_dict(), p.cfg) for name, p in self.pipes.items()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path.with_suffix(".partial")
        torch.save({"run": self.run, "progress": asdict(progress), "pipes": pipes}, partial)
        partial.replace(self.path)

    def restore(self) -> _Progress:
        if not self.path.exists():
            return _Progress()
        state = torch.load(self.path, weights_only=True)
        if state["run"] != self.run:
            print(f"The config, data or weights changed since {self.path}; starting again", flush=True)
            return _Progress()
        for name, (weights, moments, cfg) in state["pipes"].items():
            self.pipes[name].cfg = cfg
            self.pipes[name].model.load_state_dict(weights, strict=False)
            self.pipes[name].optimizer.load_state_dict(moments)
        return _Progress(**state["progress"])
