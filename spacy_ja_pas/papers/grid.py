"""Train the first paper's grid and the second paper's model."""

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import srsly
import torch
from thinc.api import Config

from ..training.loop import train
from ..training.recipes import training_config
from .given import evaluate_given

PLAN = "plan.json"
_ATTENTION_HEADS = {"BASE": 0, "ATTN": 8}
_CONTEXTS = (0, 1, 2)


@dataclass(frozen=True)
class Budget:
    """Zero steps means the papers' own rule: early stopping for the first, one epoch for the second."""

    rates: Sequence[float]
    seeds: int
    pas_steps: int
    reorder_rate: float
    reorder_steps: int
    frozen_layers: int
    mixed_precision: bool


def train_papers(
    configs: Path, corpus: Path, output: Path, budget: Budget, encoder: str, jobs: int, gpu_id: int
) -> None:
    """Trains every run under `output`, and lists them there in `plan.json` by row, then rate, then seed."""
    runs: list[tuple[Config, Path]] = []
    rows: dict[str, list[list[str]]] = {}
    for (model, heads), context, rate in product(_ATTENTION_HEADS.items(), _CONTEXTS, budget.rates):
        names = [f"{model}-{context}-rate{rate}-seed{seed}" for seed in range(budget.seeds)]
        rows.setdefault(f"{model}, {context} previous", []).append(names)
        for seed, name in enumerate(names):
            settings = {
                "system.seed": seed,
                "components.ja_pas_context.context_sentences": context,
                "components.ja_pas_context.model.attention_heads": heads,
                "training.optimizer.learn_rate": rate,
                "training.max_steps": budget.pas_steps,
            }
            runs.append((training_config(configs / "pas_paper.cfg", corpus, overrides=settings), output / name))
    # The slowest first, so that the workers end together.
    runs.sort(key=lambda run: -run[0]["components"]["ja_pas_context"]["context_sentences"])
    settings = {
        "components.ja_reorder_comma.model.frozen_layers": budget.frozen_layers,
        "components.ja_reorder_comma.model.mixed_precision": budget.mixed_precision,
        "training.optimizer.learn_rate": budget.reorder_rate,
        "training.max_steps": budget.reorder_steps,
    }
    runs.insert(
        0,
        (
            training_config(configs / "reorder_paper.cfg", corpus, encoder=encoder, overrides=settings),
            output / "states",
        ),
    )

    threads = max(1, (os.cpu_count() or 1) // jobs)
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), torch.set_num_threads, (threads,)) as pool:
        list(pool.map(partial(train, gpu_id=gpu_id, evaluate=evaluate_given), *zip(*runs, strict=True)))
    srsly.write_json(output / PLAN, {"pas": rows, "reorder": "states"})
