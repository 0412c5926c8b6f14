import json
import random

import pytest
import spacy
import torch
from spacy.training import Corpus, Example
from thinc.api import Adam, fix_random_seed

from spacy_ja_pas.nn.encoder import BiLSTMEncoder
from spacy_ja_pas.pas.base import FIRST_NODE, Links, PasNetwork
from spacy_ja_pas.results.relations import CASES
from spacy_ja_pas.training import loop
from spacy_ja_pas.training.corpora.readers import ScramblingReader, read_documents
from spacy_ja_pas.training.corpora.scramble import written_sentences
from spacy_ja_pas.training.distillation.labelling import write_trees
from spacy_ja_pas.training.pipelines import assemble
from spacy_ja_pas.training.recipes import training_config


def small(name):
    return {f"components.{name}.model.{key}": size for key, size in (("hidden", 16), ("encoder.width", 32))}


def test_smoke_workflow(project, tmp_path, ja_pas):
    done = project("project", "run", "smoke")
    assert done.returncode == 0, done.stdout + done.stderr
    metrics = json.loads((tmp_path / "metrics/smoke.json").read_text("utf-8"))
    assert metrics["own"]["pas_f"] > 0.3 and metrics["rewrite"]["reorder_dep"] > 0.5
    own, bundled = (
        ja_pas("analyze", *model, stdin="猫が魚を食べた。") for model in (["--model", "training/smoke/pipeline"], [])
    )
    assert own.stdout != bundled.stdout


def test_finetune_workflow_starts_from_the_bundled_weights(project, tmp_path):
    done = project("project", "run", "finetune", ".", "--vars.knp", "assets/sample", "--vars.finetune_steps", "2")
    assert done.returncode == 0, done.stdout + done.stderr
    assert spacy.load(tmp_path / "training/own/pipeline")("猫が魚を食べた。")._.pas[0].get("ヲ").score > 0.9


def test_with_nothing_trained_the_pipeline_has_the_bundled_weights(tmp_path, nlp):
    assemble(tmp_path / "new/pipeline")
    assembled = spacy.load(tmp_path / "new/pipeline")
    assert all(assembled.get_pipe(name).to_bytes() == pipe.to_bytes() for name, pipe in nlp.pipeline)


def test_a_malformed_file_stops_the_workflow(project, tmp_path):
    (tmp_path / "my files").mkdir()
    (tmp_path / "my files/a.knp").write_text("# S-ID:a-1\nnonsense\n")
    done = project("project", "run", "finetune", ".", "--vars.knp", "my files")
    assert done.returncode != 0 and "a.knp:2:" in done.stderr and "Traceback" not in done.stderr


def test_spacy_train_and_evaluate(project, corpus, tmp_path):
    options = {"paths.corpus": corpus, "training.max_steps": 2, "training.eval_frequency": 1, **small("ja_pas_context")}
    trained = project("train", "configs/pas.cfg", "-o", "out", *(f"--{key}={value}" for key, value in options.items()))
    assert trained.returncode == 0, trained.stdout + trained.stderr
    scored = project("evaluate", "out/model-last", str(corpus / "documents/dev"), "-o", "scores.json")
    assert scored.returncode == 0, scored.stdout + scored.stderr
    assert "inter_zero" in json.loads((tmp_path / "scores.json").read_text("utf-8"))["pas_per_kind"]


@pytest.mark.parametrize(("config", "name"), [("pas", "ja_pas_context"), ("reorder", "ja_reorder_comma")])
def test_an_interrupted_run_resumes_to_the_same_weights(root, corpus, tmp_path, monkeypatch, capsys, config, name):
    overrides = {"training.max_steps": 6, "training.eval_frequency": 3, **small(name)}

    def weights_after_training(folder):
        loop.train(training_config(root / f"configs/{config}.cfg", corpus, overrides=overrides), tmp_path / folder)
        return (tmp_path / folder / "model" / name / "model.safetensors").read_bytes()

    def interrupt():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(loop.tqdm, "external_write_mode", interrupt)
        weights_after_training("interrupted")
    assert weights_after_training("interrupted") == weights_after_training("whole")
    assert "interrupted from step 3" in capsys.readouterr().out


def test_the_loop_keeps_to_the_configs_training_settings(root, corpus, tmp_path, capsys):
    def weights(**settings):
        overrides = {f"training.{key}": value for key, value in {"dropout": 0.0, **settings}.items()}
        config = training_config(
            root / "configs/reorder.cfg", corpus, steps=1, overrides=overrides | small("ja_reorder_comma")
        )
        config["training"]["optimizer"]["learn_rate"] = 0.01
        loop.train(config, tmp_path)
        return (tmp_path / "model/ja_reorder_comma/model.safetensors").read_bytes()

    trained = weights()
    assert "REORDER_DEP" in capsys.readouterr().out  # the logger's table
    assert weights(accumulate_gradient=2) != trained


def test_a_network_of_ones_own_trains_without_more_ado(corpus):
    class OwnNetwork(PasNetwork):
        def __init__(self):
            super().__init__(BiLSTMEncoder(16, 1))
            self.exophors = torch.nn.Linear(16, (FIRST_NODE + 1) * len(CASES))

        def link(self, batch, buffer, visible):
            predicates = batch.is_predicate.nonzero()[:, 0]
            table = self.exophors(batch.vectors[predicates]).unflatten(1, (FIRST_NODE + 1, -1)).log_softmax(1)
            return Links(predicates, predicates, [table], table[:, 0])

    spacy.registry.architectures("test.OwnNetwork.v1")(lambda: OwnNetwork())
    pipe = spacy.blank("ja").add_pipe("ja_pas_context", config={"model": {"@architectures": "test.OwnNetwork.v1"}})
    pipe.initialize(weights="random")
    pipe.update(Corpus(corpus / "documents/dev")(spacy.blank("ja")))
    assert pipe.network.exophors.weight.grad.any()


def test_new_bundled_weights_start_a_run_again(root, corpus, tmp_path, monkeypatch, capsys):
    name = "ja_reorder_comma"
    overrides = {
        "training.max_steps": 2,
        f"initialize.components.{name}.weights": "bundled",
    }
    loop.train(training_config(root / "configs/reorder.cfg", corpus, overrides=overrides), tmp_path)
    monkeypatch.setattr("spacy_ja_pas.nn.pipe.BUNDLED", tmp_path / "model")
    loop.train(training_config(root / "configs/reorder.cfg", corpus, overrides=overrides), tmp_path)
    assert "starting again" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "figure"), [("ja_pas_context", "pas_f"), ("ja_reorder_comma", "reorder_sentence")])
def test_overfits_then_saves_and_loads(corpus, tmp_path, name, figure):
    fix_random_seed(0)
    nlp = spacy.blank("ja")
    config = {"model": {"hidden": 32, "encoder": {"width": 64}}}
    golds = read_documents(corpus / "documents/dev")
    if name == "ja_reorder_comma":
        config["mode"] = "rewrite"  # `careful` parses its result again, in an order that this model has not seen
        sentences = [next(written_sentences(*document)) for document in golds]
        golds = [s.arranged(s.shuffled(random.Random(0)), [False] * len(s.texts)) for s in sentences]
    nlp.add_pipe(name, config=config).initialize(weights="random")
    examples = [Example(nlp.make_doc(text), gold.attach(nlp.make_doc(text))) for text, gold in golds]
    assert nlp.evaluate(examples)[figure] < 0.5
    optimizer = Adam(0.005)
    for _ in range(80):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path).evaluate(examples)[figure] > 0.6


def test_parsed_prose_joins_the_training_sentences(corpus, tmp_path, nlp):
    (tmp_path / "a.txt").write_text("見出し\n\n旅人は峠の茶屋で団子を食べた。旅人は峠の茶屋で団子を食べた。", "utf-8")
    write_trees(str(tmp_path), "bundled", tmp_path / "parsed", 10**6)
    ((text, annotation),) = read_documents(tmp_path / "parsed")
    assert [(text[b.start : b.end], b.head) for b in annotation.trees[0]][:2] == [("旅人は", 4), ("峠の", 2)]
    texts = [example.text for example in ScramblingReader(corpus / "documents/train", [(tmp_path / "parsed", 1)])(nlp)]
    assert sum("団子" in text for text in texts) == len(texts) // 2
