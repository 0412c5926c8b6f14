"""What both components promise as spaCy pipes."""

import multiprocessing
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy
import srsly
import torch
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_ja_pas import NotProcessedError

NAMES = ["ja_pas_context", "ja_reorder_comma"]


@pytest.fixture
def texts(hard):
    return ["太郎はパンを買った。家で食べた。", "", hard, " \n", "雨だ。" * 30 + hard, "母は卵と牛乳を買った"]


def test_alone_and_in_a_batch(nlp, texts, assert_same):
    for text, doc in zip(texts, nlp.pipe(texts), strict=True):
        assert_same(doc, nlp(text))
        assert [token.head.i for token in doc] == [token.head.i for token in nlp(text)]


def test_on_either_host(nlp, ginza, texts, assert_same):
    for text in [*texts, "国家公務員が医薬品の安全性試験を東京都庁で行った。"]:
        assert_same(nlp(text), ginza(text))


def test_in_either_order(nlp, pipeline, texts, assert_same):
    for text in texts:
        assert_same(nlp(text), pipeline(*reversed(NAMES))(text))


def test_results_survive_serialisation(nlp, texts, assert_same):
    docs = list(nlp.pipe(texts))
    stored = DocBin().from_bytes(DocBin(store_user_data=True, docs=docs).to_bytes()).get_docs(Vocab())
    for doc, restored in zip(docs, stored, strict=True):
        for copy in (restored, Doc(Vocab()).from_bytes(doc.to_bytes()), doc.copy(), pickle.loads(pickle.dumps(doc))):
            assert_same(doc, copy)


def test_results_survive_joining(nlp, texts):
    docs = list(nlp.pipe(texts))
    joined = Doc.from_docs(docs, ensure_whitespace=False)
    assert joined._.refined_text == "".join(doc._.refined_text for doc in docs)
    assert [a.span.text for f in joined._.pas for a in f.arguments if a.span] == [
        a.span.text for doc in docs for f in doc._.pas for a in f.arguments if a.span
    ]


def test_a_slice_keeps_its_frames_and_names_outside_antecedents(nlp):
    second = list(nlp("太郎はパンを買った。家で食べた。").sents)[1].as_doc(copy_user_data=True)
    (frame,) = second._.pas
    assert (frame.get("ガ").text, frame.get("ガ").span, frame.get("デ").span.text) == ("太郎", None, "家")
    assert second._.refined_text == "家で食べた。"


def test_results_survive_merging_tokens(nlp, hard):
    doc = nlp(hard)
    refined, lemmas = doc._.refined_text, [frame.lemma for frame in doc._.pas]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[-5:])
    assert (doc._.refined_text, [frame.lemma for frame in doc._.pas]) == (refined, lemmas)


@pytest.mark.parametrize(("attribute", "name"), [("pas", NAMES[0]), ("refined_text", NAMES[1])])
def test_unprocessed_doc_says_so(nlp, attribute, name):
    with pytest.raises(NotProcessedError, match=name):
        nlp.make_doc("雨だ。")._.get(attribute)


def test_a_newer_stored_format_is_refused(nlp):
    doc = nlp("雨が降る。")
    doc.user_data["._.", "ja_pas_context", 0, None] = (99, "unknown")
    with pytest.raises(ValueError, match="upgrade"):
        doc._.get("pas")


def test_pipeline_survives_disk_bytes_and_pickle(tmp_path, texts, assert_same):
    nlp = spacy.blank("ja")
    for name in NAMES:
        with torch.no_grad():  # so that a silent fallback to the bundled weights would show
            nlp.add_pipe(name).network.encoder.norm.weight.mul_(0.8)
    nlp.to_disk(tmp_path)
    rebuilt = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path), rebuilt, pickle.loads(pickle.dumps(nlp))):
        for text in texts:
            assert_same(nlp(text), copy(text))
        assert all(copy.get_pipe(name).to_bytes() == nlp.get_pipe(name).to_bytes() for name in NAMES)


def test_bare_initialize_keeps_the_bundled_weights(nlp, hard, assert_same):
    fresh = spacy.blank("ja")
    for name in NAMES:
        fresh.add_pipe(name)
    fresh.initialize()
    assert_same(fresh(hard), nlp(hard))


def test_workers_after_the_parent_has_run(hard):
    program = f"""
import spacy, torch
torch.set_num_threads(2)
nlp = spacy.blank("ja")
for name in {NAMES}:
    nlp.add_pipe(name)
texts = ["太郎はパンを買った。家で食べた。", {hard!r}] * 40
read = lambda docs: [(d._.refined_text, [a.text for f in d._.pas for a in f.arguments]) for d in docs]
assert read(nlp.pipe(texts)) == read(nlp.pipe(texts, n_process=2, batch_size=20))
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=120)


def test_threads_get_the_same_answers(nlp, texts, assert_same):
    texts = random.Random(0).choices(texts, k=60)
    with ThreadPoolExecutor(4) as threads:
        docs = list(threads.map(nlp, [nlp.make_doc(text) for text in texts]))
    for text, doc in zip(texts, docs, strict=True):
        assert_same(doc, nlp(text))


def test_weights_that_do_not_fit_the_config_are_explained():
    nlp = spacy.blank("ja")
    nlp.add_pipe("ja_pas_context", config={"model": {"hidden": 8}})
    with pytest.raises(ValueError, match="random"):
        nlp("雨だ。")


def test_other_word_vectors_are_refused():
    nlp = spacy.blank("ja")
    nlp.add_pipe("ja_pas_context").network.encoder.embedding.vectors_checksum += 1
    with pytest.raises(ValueError, match="word vectors"):
        nlp("雨だ。")


def test_a_newer_weight_format_is_refused(nlp):
    files = {**srsly.msgpack_loads(nlp.get_pipe(NAMES[0]).to_bytes()), "meta.json": b'{"format": 99}'}
    with pytest.raises(ValueError, match="upgrade"):
        spacy.blank("ja").add_pipe(NAMES[0]).from_bytes(srsly.msgpack_dumps(files))


@pytest.mark.parametrize(
    ("name", "config"), [(NAMES[0], {"context_sentences": -1}), (NAMES[0], {"min_score": 2}), (NAMES[1], {"mode": "x"})]
)
def test_bad_settings_are_named(name, config):
    with pytest.raises(ValueError, match=next(iter(config))):
        spacy.blank("ja").add_pipe(name, config=config)


def test_a_spawned_worker_runs_one_torch_thread(pipeline):
    # Builtins only, since a spawned process cannot import this module.
    program = "torch.set_num_threads(2) or pipe.network and torch.get_num_threads()"
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        scope = {"pipe": pipeline("ja_pas_context").get_pipe("ja_pas_context")}
        assert pool.apply(eval, (program.replace("torch", "__import__('torch')"), scope)) == 1
