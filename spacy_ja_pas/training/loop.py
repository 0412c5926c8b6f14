"""Train from a spaCy config, like `spacy train`, but resuming where an interrupted run stopped."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import srsly
import torch
from more_itertools import mark_ends
from spacy.language import Language
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches, subdivide_batch
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, require_cpu, require_gpu
from torch.utils.data import DataLoader, IterableDataset, get_worker_info
from tqdm import tqdm

from ..nn.pipe import TorchPipe
from .checkpoint import Checkpoint

Evaluation = Callable[[Language, list[Example]], dict[str, Any]]

SUMMARY = "summary.json"


def use_gpu(gpu_id: int) -> None:
    if gpu_id >= 0:
        require_gpu(gpu_id)
        torch.set_float32_matmul_precision("high")
        torch.backends.cuda.enable_cudnn_sdp(False)  # it would make a new plan for each shape of batch


class _Batches(IterableDataset):
    """Each step's epoch, and its batch in the pieces whose gradients are added up."""

    def __init__(self, nlp: Language, corpus: Any, settings: dict[str, Any], steps_done: int) -> None:
        self.nlp, self.corpus, self.settings, self.steps_done = nlp, corpus, settings, steps_done

    def __iter__(self) -> Iterator[tuple[int, list[Any]]]:
        if worker := get_worker_info():
            require_cpu()
        pipe, pieces = _pipe_of(self.nlp), self.settings["accumulate_gradient"]
        batches = create_train_batches(self.nlp, self.corpus, self.settings["batcher"], self.settings["max_epochs"])
        for epoch, batch in islice(batches, self.steps_done // (worker.num_workers if worker else 1), None):
            # Dividing a batch sorts it, which one that stays whole does not need.
            parts = subdivide_batch(batch, pieces) if pieces > 1 else [batch]
            yield epoch, [pipe.prepare(pipe, part) for part in parts]


def train(
    config: Config, output: Path, gpu_id: int = -1, evaluate: Evaluation = Language.evaluate, workers: int = 0
) -> None:
    """Writes `output/model`: with `patience` the best on dev, and otherwise the last, where the schedule ends.

    `workers` are processes that prepare the batches, which a GPU would otherwise wait for.
    """
    use_gpu(gpu_id)
    nlp = init_nlp(config, use_gpu=gpu_id)
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    optimizer, patience, steps = settings["optimizer"], settings["patience"], settings["max_steps"] or None
    checkpoint = Checkpoint(nlp, output / "checkpoint.pt")
    progress = checkpoint.restore()
    source = _Batches(nlp, train_corpus, settings, progress.steps)
    loader = DataLoader(source, None, num_workers=workers, collate_fn=tuple)
    batches = mark_ends(islice(loader, steps and steps - progress.steps))
    for _ in range(progress.steps):
        optimizer.step_schedules()
    if progress.steps:
        print(f"Resuming {output} from step {progress.steps}", flush=True)

    dev = list(dev_corpus(nlp))
    log, close_log = settings["logger"](nlp, sys.stdout, sys.stderr)
    pipe, loss = _pipe_of(nlp), 0.0
    for _, is_last, (epoch, batch) in tqdm(batches, initial=progress.steps, total=steps, unit="step", disable=None):
        if patience and progress.steps - progress.kept_step >= patience:
            break
        progress.steps += 1
        torch.manual_seed(settings["seed"] * 2**32 + progress.steps)  # a resumed run then gives the same weights
        start = time.process_time()
        loss += _update(pipe, batch, settings)
        optimizer.step_schedules()
        progress.cpu_seconds += time.process_time() - start
        if progress.steps % settings["eval_frequency"] == 0 or is_last:
            scores = evaluate(nlp, dev)
            weights = {name: weight or 0 for name, weight in settings["score_weights"].items() if name in scores}
            score = sum(weight * (scores[name] or 0) for name, weight in weights.items())
            if score > progress.score or not patience:
                progress.score, progress.kept_step = score, progress.steps
                if patience:
                    _save(nlp, output)
            checkpoint.save(progress)
            losses, loss = {pipe.name: float(loss)}, 0.0
            step = {"epoch": epoch, "step": progress.steps, "seconds": round(progress.cpu_seconds), "losses": losses}
            with tqdm.external_write_mode():
                log({**step, "score": score, "other_scores": scores})
            sys.stdout.flush()
    close_log()
    if not patience:
        _save(nlp, output)
    srsly.write_json(output / SUMMARY, asdict(progress))


def _pipe_of(nlp: Language) -> TorchPipe:
    (pipe,) = (pipe for _, pipe in nlp.pipeline if isinstance(pipe, TorchPipe))
    return pipe


def _update(pipe: TorchPipe, pieces: list[Any], settings: dict[str, Any]) -> Any:
    """The loss stays a tensor, since reading it would wait for the GPU."""
    loss = sum(pipe.learn(piece, settings["dropout"]) for piece in pieces)
    pipe.finish_update(settings["optimizer"])
    return loss


def _save(nlp: Language, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output / "model")
