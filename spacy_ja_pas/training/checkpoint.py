"""The state of a run, from which it resumes."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from spacy.language import Language
from spacy.training.corpus import walk_corpus

from ..documents.atomic import replacing
from ..nn.pipe import TorchPipe, own_weights


@dataclass
class Progress:
    steps: int = 0
    cpu_seconds: float = 0
    score: float = -1  # of the model that is kept
    kept_step: int = 0


class Checkpoint:
    def __init__(self, nlp: Language, path: Path) -> None:
        self.path = path
        self.pipes = {name: pipe for name, pipe in nlp.pipeline if isinstance(pipe, TorchPipe)}
        # Other settings, data or starting weights make another run, which must not continue this one.
        digest = hashlib.sha256(nlp.config.to_str().encode())
        config = nlp.config.interpolate()
        data = filter(None, map(config["paths"].get, ("train", "prose", "lessons", "trees", "negatives")))
        files = [file for path in data for file in sorted(walk_corpus(Path(path), ".spacy"))]
        for name, settings in config["initialize"]["components"].items():
            for key, source in settings.items():
                if source and source != "random":
                    folder = Path(source) if key == "transformer" else self.pipes[name].folder_of(source)
                    files += folder.glob("*.safetensors")
        for file in files:
            digest.update(file.read_bytes())
        self.run = digest.hexdigest()

    def save(self, progress: Progress) -> None:
        pipes = {name: (own_weights(p.model), p.optimizer.state_dict(), p.cfg) for name, p in self.pipes.items()}
        with replacing(self.path) as scratch:
            torch.save({"run": self.run, "progress": asdict(progress), "pipes": pipes}, scratch)

    def restore(self) -> Progress:
        if not self.path.exists():
            return Progress()
        state = torch.load(self.path, weights_only=True)
        if state["run"] != self.run:
            print(f"The config, data or weights changed since {self.path}; starting again", flush=True)
            return Progress()
        for name, (weights, moments, cfg) in state["pipes"].items():
            self.pipes[name].cfg = cfg
            self.pipes[name].model.load_state_dict(weights, strict=False)
            self.pipes[name].optimizer.load_state_dict(moments)
        return Progress(**state["progress"])
