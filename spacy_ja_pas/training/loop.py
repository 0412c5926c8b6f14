"""Train from a spaCy config, like `spacy train`, but resuming where an interrupted run stopped."""

import hashlib
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training.corpus import walk_corpus
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches
from spacy.util import load_config, registry, resolve_dot_names
from thinc.api import require_gpu
from tqdm import tqdm

from ..nn.pipe import TorchPipe


def train(config_path: Path, output: Path, overrides: dict[str, Any], gpu_id: int = -1, encoder: str = "") -> None:
    """Writes `output/model`. The schedule ends at a zero learning rate, so the last model is the one kept."""
    config = load_config(config_path, overrides=overrides)
    for component in config["components"].values() if encoder else ():
        component["model"]["encoder"] = {"@architectures": "spacy_ja_pas.TransformerEncoder.v1", "name": encoder}
    if gpu_id >= 0:
        require_gpu(gpu_id)
    nlp = init_nlp(config, use_gpu=gpu_id)
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    optimizer, steps = settings["optimizer"], settings["max_steps"]
    checkpoint = _Checkpoint(nlp, output / "checkpoint.pt")
    done = checkpoint.restore()
    batches = (batch for _, batch in create_train_batches(nlp, train_corpus, settings["batcher"], -1))
    for _ in islice(batches, done):
        optimizer.step_schedules()
    if done:
        print(f"Resuming from step {done} of {steps}", flush=True)

    dev = list(dev_corpus(nlp))
    losses: dict[str, float] = {}
    for step in tqdm(range(done + 1, steps + 1), initial=done, total=steps, unit="step", disable=None):
        torch.manual_seed(settings["seed"] + step)  # a resumed run then gives the same weights
        nlp.update(next(batches), drop=settings["dropout"], sgd=optimizer, losses=losses)
        optimizer.step_schedules()
        if step % settings["eval_frequency"] == 0 or step == steps:
            checkpoint.save(step)
            scores = nlp.evaluate(dev)
            shown = [f"{name} {100 * scores[name]:.1f}" for name in settings["score_weights"] if name in scores]
            tqdm.write(f"step {step}/{steps}  loss {sum(losses.values()):.1f}  {'  '.join(shown)}")
            losses = {}
    nlp.to_disk(output / "model")


class _Checkpoint:
    def __init__(self, nlp: Language, path: Path) -> None:
        self.path = path
        self.pipes = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, TorchPipe)}
        # Other settings or other data make another run, which must not continue this one.
        digest = hashlib.sha256(nlp.config.to_str().encode())
        paths = nlp.config.interpolate()["paths"]
        for data in filter(None, (paths["train"], paths.get("prose"))):
            for file in sorted(walk_corpus(Path(data), ".spacy")):
                digest.update(file.read_bytes())
        self.run = digest.hexdigest()

    def save(self, step: int) -> None:
        pipes = {name: (pipe.model.state_dict(), pipe.optimizer.state_dict()) for name, pipe in self.pipes.items()}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        partial = self.path.with_suffix(".partial")
        torch.save({"run": self.run, "step": step, "pipes": pipes}, partial)
        partial.replace(self.path)

    def restore(self) -> int:
        """The number of steps already taken."""
        if not self.path.exists():
            return 0
        state = torch.load(self.path, weights_only=True)
        if state["run"] != self.run:
            print(f"The config or the data changed since {self.path} was saved; starting again", flush=True)
            return 0
        for name, (weights, moments) in state["pipes"].items():
            self.pipes[name].model.load_state_dict(weights)
            self.pipes[name].optimizer.load_state_dict(moments)
        return state["step"]
