import pytest
import spacy
import torch
from spacy.cli import debug_data, evaluate
from typer.testing import CliRunner
from weasel.util import commands, load_project_config

from spacy_ja_pas.loading import load_pipeline
from spacy_ja_pas.training import __main__ as training
from spacy_ja_pas.training.pipelines import assemble, bundle


def marked(name, value, folder, as_name=None):
    """Saves a pipeline of one component, with a weight by which to know it again."""
    nlp = spacy.blank("ja")
    with torch.no_grad():
        nlp.add_pipe(name, name=as_name).network.encoder.norm.bias.fill_(value)
    nlp.to_disk(folder)
    return str(folder)


def marks(nlp):
    return [pipe.network.encoder.norm.bias[0].item() for _, pipe in nlp.pipeline]


def test_a_pipeline_gets_the_named_model_whatever_its_age_and_that_is_what_is_bundled(tmp_path, monkeypatch):
    older, newer = (marked("ja_pas_context", value, tmp_path / str(value)) for value in (1, 2))
    for model in (newer, marked("ja_reorder_comma", 3, tmp_path / "3"), older, ""):
        assemble(tmp_path / "pipeline", model)
    bundle(tmp_path / "pipeline", tmp_path / "package")
    monkeypatch.setattr("spacy_ja_pas.nn.pipe.BUNDLED", tmp_path / "package")
    assert marks(load_pipeline(None, {"ja_pas_context": {}, "ja_reorder_comma": {}})) == [1, 3]
    saved, bundled = (tmp_path / folder / "ja_pas_context/model.safetensors" for folder in ("pipeline", "package"))
    assert bundled.stat().st_size < 0.6 * saved.stat().st_size


def test_weights_that_add_pipe_could_not_load_are_not_bundled(tmp_path):
    nlp = spacy.blank("ja")
    nlp.add_pipe("ja_reorder_comma")
    nlp.add_pipe("ja_pas_context", config={"model": {"hidden": 8}}).initialize(weights="random")
    nlp.to_disk(tmp_path / "pipeline")
    with pytest.raises(ValueError, match="do not fit"):
        bundle(tmp_path / "pipeline", tmp_path / "package")
    assert not (tmp_path / "package").exists()


def test_a_component_under_another_name_is_found(tmp_path):
    assert marks(load_pipeline(marked("ja_pas_context", 1, tmp_path, "pas"), {"ja_pas_context": {}})) == [1]


@pytest.mark.parametrize("is_windows", [False, True])
def test_variables_reach_the_command_as_they_were_given(root, monkeypatch, is_windows):
    calls = []
    monkeypatch.setattr(commands, "is_windows", is_windows)
    monkeypatch.setattr(training.conversion, "convert", lambda *paths, **folders: calls.append(folders))
    steps = load_project_config(root, overrides={"vars.knp": "/data/o'brien files"})["commands"]
    (script,) = next(step["script"] for step in steps if step["name"] == "convert")
    assert CliRunner().invoke(training.app, commands.split_command(script)[3:]).exit_code == 0
    assert calls == [{"knp": "/data/o'brien files", "ntc": "", "kyoto": ""}]


def test_spacy_evaluate_prints_the_scores_of_both_components(nlp, corpus, tmp_path, capsys):
    nlp.to_disk(tmp_path / "pipeline")
    for part, figure in (("documents/dev", "SPAN F"), ("scrambled", "UAS")):
        evaluate(str(tmp_path / "pipeline"), corpus / part, silent=False)
        line = next(line for line in capsys.readouterr().out.splitlines() if line.startswith(figure))
        assert float(line.split()[-1]) > 50


@pytest.mark.parametrize("config", ["pas", "reorder"])
def test_spacy_debug_data(root, corpus, capsys, config):
    with pytest.raises(SystemExit):  # for how little data the sample is
        debug_data(root / f"configs/{config}.cfg", config_overrides={"paths.corpus": str(corpus)}, silent=False)
    assert "Corpus is loadable" in capsys.readouterr().out
