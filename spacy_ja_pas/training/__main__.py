"""The commands that `project.yml` runs."""

import argparse
import sys
from pathlib import Path

from spacy.cli._util import parse_config_overrides

from ..corpus.archives import CORPORA, fetch
from ..corpus.convert import convert_corpus, convert_own, write_scrambled
from ..corpus.knp import CorpusError
from ..corpus.prose import label_prose
from .evaluation import assemble, bundle, evaluate
from .loop import train


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m spacy_ja_pas.training", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    positionals = {
        "fetch": ["archives"],
        "convert": ["archives", "corpus"],
        "convert-own": ["knp", "corpus"],
        "label": ["prose", "teacher", "output"],
        "fit": ["config", "output"],
        "assemble": ["output"],
        "evaluate": ["pipeline", "corpus", "split", "metrics"],
        "bundle": ["pipeline"],
    }
    for name, arguments in positionals.items():
        command = commands.add_parser(name, allow_abbrev=False)
        for argument in arguments:
            command.add_argument(argument, type=str if argument in ("knp", "split", "prose", "teacher") else Path)
    commands.choices["convert"].add_argument("--knp", default="", help="a folder of KNP files to train on as well")
    commands.choices["fit"].add_argument("--gpu-id", type=int, default=-1)
    commands.choices["fit"].add_argument("--encoder", default="", help="a Hugging Face model's name or folder")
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
            for corpus in CORPORA:
                fetch(corpus, options.archives)
        case "convert":
            convert_own(options.knp, options.corpus, hold_out=False)
            for corpus in CORPORA:
                convert_corpus(corpus, options.archives, options.corpus)
            for split in ("dev", "test"):
                write_scrambled(options.corpus, split)
        case "convert-own":
            if not options.knp:
                raise CorpusError("name your folder of KNP files: spacy project run finetune . --vars.knp FOLDER")
            convert_own(options.knp, options.corpus, hold_out=True)
            write_scrambled(options.corpus, "dev")
        case "label":
            label_prose(options.prose, options.teacher, options.output)
        case "fit":
            train(options.config, options.output, parse_config_overrides(overrides), options.gpu_id, options.encoder)
        case "assemble":
            assemble(options.output)
        case "evaluate":
            evaluate(options.pipeline, options.corpus, options.split, options.metrics)
        case "bundle":
            bundle(options.pipeline)


if __name__ == "__main__":
    main()
