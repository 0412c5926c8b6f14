"""The commands that `project.yml` runs."""

import argparse
import sys
from pathlib import Path

from spacy.cli._util import parse_config_overrides
from thinc.api import require_gpu

from ..papers.grid import Budget, train_papers
from ..papers.tables import write_tables
from .corpora.archives import CORPORA, fetch
from .corpora.convert import convert, convert_own, write_scrambled
from .corpora.knp import CorpusError
from .distillation.labelling import label_prose, write_lessons
from .evaluation import assemble, bundle, evaluate
from .loop import train

_ARGUMENTS = {
    "fetch": "archives --ntc --kyoto",
    "convert": "archives corpus --knp --ntc --kyoto",
    "convert-own": "knp corpus",
    "label": "prose teacher output",
    "teach": "prose corpus teacher student characters --gpu-id",
    "fit": "config output --encoder --gpu-id",
    "assemble": "output",
    "evaluate": "pipeline corpus split metrics",
    "bundle": "pipeline",
    "fit-papers": "configs corpus output rates seeds pas_steps reorder_rate reorder_steps frozen_layers "
    "mixed_precision jobs --encoder --gpu-id",
    "tabulate-papers": "corpus output split sentences metrics",
}
_TYPES = {
    Path: "archives config configs corpus metrics output pipeline",
    int: "characters frozen_layers jobs mixed_precision pas_steps reorder_steps seeds sentences --gpu-id",
    float: "reorder_rate",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m spacy_ja_pas.training", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    for name, arguments in _ARGUMENTS.items():
        command = commands.add_parser(name, allow_abbrev=False)
        for argument in arguments.split():
            kind = next((kind for kind, names in _TYPES.items() if argument in names.split()), str)
            command.add_argument(argument, type=kind, default=-1 if kind is int else "")
    options, overrides = parser.parse_known_args()
    if overrides and options.command != "fit":
        parser.error(f"unrecognized arguments: {' '.join(overrides)}")
    try:
        _run(options, overrides)
    except (CorpusError, OSError) as error:
        sys.exit(f"error: {error}")


def _run(options: argparse.Namespace, overrides: list[str]) -> None:
    match options.command:
        case "fetch":
            for corpus in () if options.ntc or options.kyoto else CORPORA:
                fetch(corpus, options.archives)
        case "convert":
            convert(options.archives, options.corpus, knp=options.knp, ntc=options.ntc, kyoto=options.kyoto)
        case "convert-own":
            if not options.knp:
                raise CorpusError("name your folder of KNP files: spacy project run finetune . --vars.knp FOLDER")
            convert_own(options.knp, options.corpus, hold_out=True)
            write_scrambled(options.corpus, "dev")
        case "label":
            label_prose(options.prose, options.teacher, options.output)
        case "teach":
            if options.gpu_id >= 0:
                require_gpu(options.gpu_id)
            write_lessons(options.prose, options.corpus, options.teacher, options.student, options.characters)
        case "fit":
            train(options.config, options.output, parse_config_overrides(overrides), options.gpu_id, options.encoder)
        case "assemble":
            assemble(options.output)
        case "evaluate":
            evaluate(options.pipeline, options.corpus, options.split, options.metrics)
        case "bundle":
            bundle(options.pipeline)
        case "fit-papers":
            rates = [float(rate) for rate in options.rates.split(",")]
            second_paper = options.reorder_rate, options.reorder_steps, options.frozen_layers
            budget = Budget(rates, options.seeds, options.pas_steps, *second_paper, bool(options.mixed_precision))
            paths = options.configs, options.corpus, options.output
            train_papers(*paths, budget, options.encoder, options.jobs, options.gpu_id)
        case "tabulate-papers":
            write_tables(options.corpus, options.output, options.split, options.sentences, options.metrics)


if __name__ == "__main__":
    main()
