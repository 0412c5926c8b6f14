"""Train from a spaCy config, like `spacy train`, but resuming where an interrupted run stopped."""

import sys
import time
from collections.abc import Callable
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

import srsly
import torch
from more_itertools import mark_ends
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training.initialize import init_nlp
from spacy.training.loop import create_train_batches, subdivide_batch
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, require_gpu
from tqdm import tqdm

from .checkpoint import Checkpoint

Evaluation = Callable[[Language, list[Example]], dict[str, Any]]

SUMMARY = "summary.json"


def train(config: Config, output: Path, gpu_id: int = -1, evaluate: Evaluation = Language.evaluate) -> None:
    """Writes `output/model`: with `patience` the best on dev, and otherwise the last, where the schedule ends."""
    if gpu_id >= 0:
        require_gpu(gpu_id)
    nlp = init_nlp(config, use_gpu=gpu_id)
    config = nlp.config.interpolate()
    settings = registry.resolve(config["training"], schema=ConfigSchemaTraining)
    train_corpus, dev_corpus = resolve_dot_names(config, [settings["train_corpus"], settings["dev_corpus"]])
    optimizer, patience, steps = settings["optimizer"], settings["patience"], settings["max_steps"] or None
    checkpoint = Checkpoint(nlp, output / "checkpoint.pt")
    progress = checkpoint.restore()
    epochs = create_train_batches(nlp, train_corpus, settings["batcher"], settings["max_epochs"])
    batches = mark_ends(islice(epochs, steps))
    for _ in islice(batches, progress.steps):
        optimizer.step_schedules()
    if progress.steps:
        print(f"Resuming {output} from step {progress.steps}", flush=True)

    dev = list(dev_corpus(nlp))
    log, close_log = settings["logger"](nlp, sys.stdout, sys.stderr)
    losses: dict[str, float] = {}
    for _, is_last, (epoch, batch) in tqdm(batches, initial=progress.steps, total=steps, unit="step", disable=None):
        if patience and progress.steps - progress.kept_step >= patience:
            break
        progress.steps += 1
        torch.manual_seed(settings["seed"] * 2**32 + progress.steps)  # a resumed run then gives the same weights
        start = time.process_time()
        _update(nlp, batch, settings, losses)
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
            step = {"epoch": epoch, "step": progress.steps, "seconds": round(progress.cpu_seconds), "losses": losses}
            with tqdm.external_write_mode():
                log({**step, "score": score, "other_scores": scores})
            sys.stdout.flush()
            losses = {}
    close_log()
    if not patience:
        _save(nlp, output)
    srsly.write_json(output / SUMMARY, asdict(progress))


def _update(nlp: Language, batch: list[Example], settings: dict[str, Any], losses: dict[str, float]) -> None:
    frozen, annotating = settings["frozen_components"], settings["annotating_components"]
    pieces = settings["accumulate_gradient"]
    # Dividing a batch sorts it, which one that stays whole does not need.
    for piece in subdivide_batch(batch, pieces) if pieces > 1 else [batch]:
        nlp.update(piece, drop=settings["dropout"], sgd=False, losses=losses, exclude=frozen, annotates=annotating)  # type: ignore[arg-type]
    for name, pipe in nlp.pipeline:
        if name not in frozen and isinstance(pipe, TrainablePipe):
            pipe.finish_update(settings["optimizer"])


def _save(nlp: Language, output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    nlp.to_disk(output / "model")
