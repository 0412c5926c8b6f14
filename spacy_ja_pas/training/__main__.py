"""The commands that `project.yml` runs. An empty option is the same as none."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from .corpora import archives as public
from .corpora import convert as conversion
from .corpora.knp import CorpusError
from .distillation.labelling import write_lessons, write_negatives, write_trees
from .evaluation import write_scores
from .loop import train
from .pipelines import assemble as assemble_pipeline
from .pipelines import bundle as bundle_pipeline
from .recipes import training_config

app = typer.Typer(help=__doc__, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _option(help: str, kind: type = str) -> Any:
    def parse(value: object) -> object:
        # On Windows, `spacy project run` leaves an argument's quotes on it.
        return kind(str(value).strip('"'))

    return typer.Option(help=help, parser=parse, metavar="PATH" if kind is Path else "TEXT")


Archives = Annotated[Path, _option("The folder of the public corpora's archives.", Path)]
Corpus = Annotated[Path, _option("The folder of converted data.", Path)]
Output = Annotated[Path, _option("Where to write.", Path)]
Pipeline = Annotated[Path, _option("A saved pipeline's folder.", Path)]
Knp = Annotated[str, _option("A folder of your own *.knp files.")]
Ntc = Annotated[str, _option("The NAIST Text Corpus, in place of the public corpora.")]
Kyoto = Annotated[str, _option("The Kyoto Text Corpus, in place of the public corpora.")]
Prose = Annotated[str, _option("A folder of unannotated prose.")]
Parser = Annotated[str, _option("bundled, trf or a pipeline's folder.")]
Encoder = Annotated[str, _option("A Hugging Face encoder, in place of the config's.")]
Split = Annotated[str, _option("dev or test.")]
Characters = Annotated[int, typer.Option(help="How much text to label.")]
Jobs = Annotated[int, typer.Option(help="How many processes work.")]
GpuId = Annotated[int, typer.Option(help="-1 is the CPU.")]


@app.command()
def fetch(archives: Archives, ntc: Ntc = "", kyoto: Kyoto = "") -> None:
    """Download the public corpora that are needed and missing."""
    for corpus in () if ntc or kyoto else public.CORPORA:
        public.fetch(corpus, archives)


@app.command()
def convert(archives: Archives, corpus: Corpus, knp: Knp = "", ntc: Ntc = "", kyoto: Kyoto = "") -> None:
    """Convert the corpora, and any KNP files of your own, to DocBins."""
    conversion.convert(archives, corpus, knp=knp, ntc=ntc, kyoto=kyoto)


@app.command()
def convert_own(knp: Knp, corpus: Corpus) -> None:
    """Convert your KNP files alone, holding out every tenth document."""
    if not knp:
        raise CorpusError("name your folder of KNP files: spacy project run finetune . --vars.knp FOLDER")
    conversion.convert_own(knp, corpus, hold_out=True)
    conversion.write_scrambled(corpus, "dev")


@app.command()
def fit(
    config: Annotated[Path, typer.Argument(help="A spaCy config.")],
    corpus: Corpus,
    output: Output,
    recipe: Annotated[str, _option("A file of settings that replace the config's.")] = "",
    start: Annotated[str, _option("The starting weights: random, bundled or a pipeline's folder.")] = "",
    steps: Annotated[int | None, typer.Option(help="How many batches; 0 leaves trained weights as they are.")] = None,
    rate: Annotated[float | None, typer.Option(help="The highest learning rate.")] = None,
    encoder: Encoder = "",
    borrow: Annotated[str, _option("bundled or a pipeline's folder, whose weights are copied where they fit.")] = "",
    into: Annotated[str, _option("A pipeline to put the result in, as `assemble` does.")] = "",
    jobs: Jobs = 1,
    gpu_id: GpuId = -1,
) -> None:
    """Train one component into OUTPUT/model, or go on where that was interrupted."""
    run = training_config(
        config,
        corpus,
        recipe=recipe,
        start=start,
        steps=steps,
        rate=rate,
        encoder=encoder,
        borrow=borrow,
    )
    train(run, output, gpu_id, workers=jobs - 1)
    if into:
        assemble_pipeline(Path(into), str(output / "model"))


@app.command()
def label(
    prose: Prose,
    parser: Parser,
    corpus: Corpus,
    characters: Characters,
    jobs: Jobs = 1,
    gpu_id: GpuId = -1,
) -> None:
    """Have ja_reorder_comma parse prose, into CORPUS/prose."""
    write_trees(prose, parser, corpus / "prose", characters, jobs, gpu_id)


@app.command()
def mine(
    prose: Prose,
    student: Parser,
    teacher: Parser,
    corpus: Corpus,
    characters: Characters,
    jobs: Jobs = 1,
    gpu_id: GpuId = -1,
) -> None:
    """Find the sentences of prose that ja_reorder_comma would move by mistake, into CORPUS/negatives."""
    write_negatives(prose, student, teacher, corpus / "negatives", characters, jobs, gpu_id)


@app.command()
def teach(
    prose: Prose,
    corpus: Corpus,
    teachers: Annotated[list[str], typer.Option("--teacher", help="trf or a pipeline's folder; may be repeated.")],
    characters: Characters,
    jobs: Jobs = 1,
    gpu_id: GpuId = -1,
) -> None:
    """Have ja_pas_context label prose and the training text, into CORPUS/lessons."""
    write_lessons(prose, corpus, [teacher.strip('"') for teacher in teachers], characters, jobs, gpu_id)


@app.command()
def assemble(pipeline: Pipeline, model: Annotated[str, _option("The OUTPUT/model of a fit.")] = "") -> None:
    """Put a trained component into a pipeline of both. The other stays as it is, or has its bundled weights."""
    assemble_pipeline(pipeline, model)


@app.command()
def evaluate(pipeline: Pipeline, corpus: Corpus, output: Output, split: Split = "dev") -> None:
    """Score a pipeline of both components, into a JSON file."""
    write_scores(pipeline, corpus, split, output)


@app.command()
def bundle(pipeline: Pipeline) -> None:
    """Make a pipeline's weights the package's own."""
    bundle_pipeline(pipeline)


@app.command()
def fit_papers(
    corpus: Corpus,
    output: Output,
    rates: Annotated[str, _option("The first paper's learning rates, with commas between them.")],
    seeds: Annotated[int, typer.Option(help="Runs at each rate.")],
    pas_steps: Annotated[int, typer.Option(help="The most batches in each run; 0 is until early stopping.")],
    reorder_rate: Annotated[float, typer.Option(help="The second paper's learning rate.")],
    reorder_steps: Annotated[int, typer.Option(help="Its most batches; 0 is one epoch.")],
    frozen_layers: Annotated[int, typer.Option(help="How many of its lowest layers do not learn.")],
    mixed_precision: Annotated[int, typer.Option(help="1 trains it in bfloat16.")],
    jobs: Annotated[int, typer.Option(help="Runs at a time.")] = 1,
    encoder: Encoder = "",
    gpu_id: GpuId = -1,
) -> None:
    """Train the first paper's grid and the second paper's model."""
    from ..papers.grid import Budget, train_papers

    first_paper = [float(rate) for rate in rates.split(",")], seeds, pas_steps
    budget = Budget(*first_paper, reorder_rate, reorder_steps, frozen_layers, bool(mixed_precision))
    train_papers(Path("configs"), corpus, output, budget, encoder, jobs, gpu_id)


@app.command()
def tabulate_papers(
    corpus: Corpus,
    runs: Annotated[Path, _option("The OUTPUT of fit-papers.", Path)],
    output: Output,
    split: Split = "dev",
    sentences: Annotated[int, typer.Option(help="How many shuffled sentences to score; 0 is all.")] = 0,
) -> None:
    """Score those models and the bundled ones in the papers' settings, into a Markdown file."""
    from ..papers.tables import write_tables

    write_tables(corpus, runs, split, sentences, output)


if __name__ == "__main__":
    try:
        app()
    except (CorpusError, OSError) as error:
        sys.exit(f"error: {error}")
