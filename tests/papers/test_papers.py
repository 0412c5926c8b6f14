import random
import shutil

import pytest
import spacy
import srsly
import torch
from spacy.training import Example
from spacy.util import load_config, load_model_from_config
from thinc.api import Adam, fix_random_seed

from spacy_ja_pas.papers.bootstrap import estimates
from spacy_ja_pas.papers.given import GIVEN, evaluate_given, offsets_given
from spacy_ja_pas.papers.grid import Budget, train_papers
from spacy_ja_pas.papers.readers import StateReader, with_bunsetsu_given, with_predicates_given
from spacy_ja_pas.papers.tables import write_tables
from spacy_ja_pas.reorder.transitions import Action, State
from spacy_ja_pas.text.sentences import split_sentences
from spacy_ja_pas.training.corpora.readers import read_documents
from spacy_ja_pas.training.corpora.scramble import written_sentences
from spacy_ja_pas.training.gold import Arrangement
from spacy_ja_pas.training.loop import train
from spacy_ja_pas.training.recipes import training_config

SMALL_GRU = {"components.ja_pas_context.model.width": 32, "components.ja_pas_context.model.depth": 2}


def pipeline_of(config, overrides):
    fix_random_seed(0)
    nlp = load_model_from_config(load_config(config, overrides), auto_fill=True)
    nlp.initialize()
    return nlp


@pytest.fixture
def state_classifier(root, make_bert):
    bert = str(make_bert(layers=2, width=48))
    return pipeline_of(root / "configs/reorder_paper.cfg", {"components.ja_reorder_comma.model.name": bert})


@pytest.mark.parametrize("heads", [0, 4], ids=["BASE", "ATTN"])
def test_context_gru_overfits_then_saves_and_loads(root, corpus, tmp_path, heads):
    overrides = {**SMALL_GRU, "components.ja_pas_context.model.attention_heads": heads}
    nlp = pipeline_of(root / "configs/pas_paper.cfg", overrides)
    examples = list(with_predicates_given(nlp, corpus / "documents/dev", 3))
    assert evaluate_given(nlp, examples)["pas_in_sentence_f"] < 0.5
    optimizer = Adam(0.004)
    for _ in range(70):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert evaluate_given(loaded, examples)["pas_in_sentence_f"] > 0.85
    raw = [Example(loaded.make_doc(example.text), example.reference) for example in examples]
    assert loaded.evaluate(raw)["pas_in_sentence_f"] > 0.8
    assert [len(loaded(text)._.pas) for text in ("", "。")] == [0, 0]


@pytest.mark.parametrize("context", [0, 1, 2])
def test_context_gru_reads_as_many_previous_sentences_as_it_is_told(root, context):
    network = pipeline_of(root / "configs/pas_paper.cfg", SMALL_GRU).get_pipe("ja_pas_context").network

    def last_scores(text):
        with torch.inference_mode():
            reading = network.encode(list(network.segments(split_sentences(text), context)))
            scores, is_target = network.label(reading, [], [min(at, context) for at in range(3)])
        return scores[-1][is_target[-1]]

    scores = last_scores("雨が降る。風が吹く。猫が魚を食べた。")
    assert len(scores) == 7
    changed = [last_scores(text + "猫が魚を食べた。") for text in ("雨が降る。鳥が鳴く。", "雪が舞う。風が吹く。")]
    assert [not scores.allclose(other, atol=1e-6) for other in changed] == [context > 0, context > 1]


def test_given_predicates_replace_the_models_own(pipeline):
    nlp = pipeline("ja_pas_context")
    doc = nlp.make_doc("猫が魚を食べて寝た。")
    doc.user_data[GIVEN] = [7]
    with offsets_given(nlp, [Example(doc, doc)]):
        assert [frame.lemma for frame in nlp(doc.text)._.pas] == ["寝る"]
    assert [frame.lemma for frame in nlp(doc)._.pas] == ["食べる", "寝る"]


def test_state_classifier_overfits_then_saves_and_loads(state_classifier, corpus, tmp_path):
    nlp = state_classifier
    sentences = [s for document in read_documents(corpus / "documents/dev") for s in written_sentences(*document)]
    golds = [s.arranged(s.shuffled(random.Random(0)), [False] * len(s.texts)) for s in sentences]
    golds = [(text, gold) for text, gold in golds if gold.is_shuffled and len(gold.order) < 5][:2]
    examples = [Example(nlp.make_doc(text), gold.attach(nlp.make_doc(text))) for text, gold in golds]
    assert nlp.evaluate(examples)["reorder_sentence"] < 1
    optimizer = Adam(0.002)
    for _ in range(160):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path / "model")
    scores = spacy.load(tmp_path / "model").evaluate(examples)
    assert scores["reorder_sentence"] == scores["reorder_dep_sentence"] == 1


def test_the_state_is_read_as_in_the_papers_figure(state_classifier):
    network = state_classifier.get_pipe("ja_reorder_comma").network
    state = State(3).apply(Action.SHIFT).apply(Action.SWAP).apply(Action.SHIFT_COMMA)
    tokens = network.tokenizer.convert_ids_to_tokens(network.pieces(["魚を", "猫は", "食べた。"], state))
    assert "".join(tokens).replace("##", "") == "[CLS]猫は、[SEP]魚を[SEP]食べた。[SEP]"


def test_the_stack_is_the_encoders_first_segment(state_classifier):
    network, inputs = state_classifier.get_pipe("ja_reorder_comma").network, {}
    network.pretrained.module.register_forward_pre_hook(lambda _, __, named: inputs.update(named), with_kwargs=True)
    network.classify([(["魚を", "食べた"], State(2).apply(Action.SHIFT))])
    assert inputs["token_type_ids"].tolist() == [[0] * 4 + [1] * 5]


def test_mixed_precision_is_for_training_only(state_classifier):
    network, states = state_classifier.get_pipe("ja_reorder_comma").network, [(["魚を", "食べた"], State(2))]
    exact = network.classify(states)
    network.mixed_precision = True
    assert network.classify(states).equal(exact)
    network.train()
    network.pretrained.eval()  # so that no dropout makes the difference
    rounded = network.classify(states)
    assert not rounded.equal(exact) and rounded.allclose(exact, atol=0.05)


def test_an_untrained_state_classifier_loses_no_text(state_classifier, hard):
    for text in ("", "雨", hard, "母は「行く、と」言って、" * 12 + "寝た。"):
        assert sorted(state_classifier(text)._.refined_text.replace("、", "")) == sorted(text.replace("、", ""))


def test_given_bunsetsu_are_the_ones_parsed(corpus, pipeline):
    nlp = pipeline("ja_reorder_comma", mode="rewrite")
    (example,) = with_bunsetsu_given(nlp, corpus / "scrambled/dev.spacy", 1)
    assert example.predicted.user_data[GIVEN] == Arrangement.of(example.reference).ends
    example.predicted.user_data[GIVEN] = [len(example.text)]
    with offsets_given(nlp, [example]):
        assert nlp(example.predicted)._.refined_text == example.text


def test_each_state_is_one_example(corpus, nlp):
    docs = [example.reference for example in StateReader(corpus / "documents/dev", 1)(nlp)]
    steps = sorted(doc.user_data["ja_pas_step"] for doc in docs if doc.text == docs[0].text)
    assert steps == list(range(len(steps))) and len(steps) > len(Arrangement.of(docs[0]).ends)


def test_early_stopping_keeps_the_best_model(root, corpus, tmp_path):
    overrides = {"training.eval_frequency": 1, "training.patience": 2, **SMALL_GRU}
    train(
        training_config(root / "configs/pas_paper.cfg", corpus, overrides=overrides), tmp_path, evaluate=evaluate_given
    )
    summary, nlp = srsly.read_json(tmp_path / "summary.json"), spacy.load(tmp_path / "model")
    assert summary["steps"] == summary["kept_step"] + 2
    examples = list(with_predicates_given(nlp, corpus / "documents/dev", 0))
    assert evaluate_given(nlp, examples)["pas_in_sentence_f"] == summary["score"]


def test_intervals_hold_the_value_and_differences_are_paired():
    rng = random.Random(0)
    documents = [[("hit", rng.random() < 0.7)] for _ in range(400)]
    estimate = estimates(documents, ["hit"])["hit"]
    assert estimate.value == pytest.approx(sum(hit for ((_, hit),) in documents) / 400)
    assert estimate.resampled.std() == pytest.approx((0.7 * 0.3 / 400) ** 0.5, rel=0.1)
    assert str(estimate - estimates(documents, ["hit"])["hit"]) == "0.0 (0.0 to 0.0)"


def test_the_grid_and_its_tables(root, corpus, make_bert, tmp_path):
    configs = shutil.copytree(root / "configs", tmp_path / "configs")
    load_config(configs / "pas_paper.cfg", SMALL_GRU).to_disk(configs / "pas_paper.cfg", interpolate=False)
    train_papers(configs, corpus, tmp_path / "runs", Budget([0.001], 1, 2, 0.001, 2, 0, False), str(make_bert()), 1, -1)
    write_tables(corpus, tmp_path / "runs", "dev", 3, tmp_path / "tables.md")
    rows = [line.split(" | ") for line in (tmp_path / "tables.md").read_text("utf-8").splitlines()]
    labels = [f"| {model}, {context} previous" for model in ("BASE", "ATTN") for context in range(3)]
    assert [(row[0], row[4]) for row in rows[4:10]] == [(label, "2") for label in labels]
    assert rows[10][0] == "| bundled" and float(rows[10][1].split()[0]) > 80
    assert [row[0] for row in rows[-2:]] == ["| StateClassifier", "| bundled"]
