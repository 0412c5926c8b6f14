"""What earlier releases stored still opens. `stored/make.py` made the archives, in those releases."""

import pickle
import tarfile

import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.training import Corpus, Example

from spacy_ja_pas.nn import pickling
from spacy_ja_pas.results.relations import SIMPLE_CASES


@pytest.fixture(scope="module", params=["0.1.0", "0.2.0"])
def stored(request, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    with tarfile.open(root / f"tests/stored/{request.param}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def answers(stored):
    return srsly.read_json(stored / "answers.json")


def with_keys_of(old, new):
    if isinstance(old, float):
        return pytest.approx(new)
    if isinstance(old, dict):
        return {key: with_keys_of(value, new[key]) for key, value in old.items()}
    return [with_keys_of(*pair) for pair in zip(old, new, strict=True)] if isinstance(old, list) else new


def test_results_have_their_old_fields_as_they_were(stored, answers):
    docs = DocBin().from_disk(stored / "results.spacy").get_docs(spacy.blank("ja").vocab)
    for doc, old in zip(docs, answers["docs"], strict=True):
        now = {
            "text": doc.text,
            "frames": [frame.to_dict() for frame in doc._.pas],
            "refinements": [refinement.to_dict() for refinement in doc._.refinements],
            "refined_text": doc._.refined_text,
            "heads": [token.head.i for token in doc],
        }
        assert with_keys_of(old, now) == old
        assert doc._.entities == doc._.bridging == ()
        assert all(frame.head in frame.sentence and frame.norm == frame.lemma for frame in doc._.pas)


def test_a_pipeline_gives_its_answers(stored, answers):
    def arguments(frames):
        found = ((f["head"]["end"], a) for f in frames for a in f["arguments"] if a["case"] in SIMPLE_CASES)
        return {(head, a["case"], a["exophor"] or a["head"]["end"]): a["score"] for head, a in found}

    nlp = spacy.load(stored / "pipeline")
    documents = len(DocBin().from_disk(stored / "corpus/documents/dev/own.spacy"))
    for old in answers["docs"][:documents]:
        doc = nlp(old["text"])
        assert arguments(frame.to_dict() for frame in doc._.pas) == pytest.approx(arguments(old["frames"]), abs=0.01)
        assert doc._.entities == doc._.bridging == ()
    for old in answers["docs"][documents:]:
        doc = nlp(old["text"])
        assert (doc._.refined_text, [token.head.i for token in doc]) == (old["refined_text"], old["heads"])


def test_converted_data_is_scored_and_trained_on(stored, answers):
    nlp = spacy.load(stored / "pipeline")
    documents, shuffled = (list(Corpus(stored / "corpus" / part)(nlp)) for part in ("documents/dev", "scrambled"))
    scores = nlp.evaluate(documents + shuffled)
    assert scores["pas_f"] == pytest.approx(answers["pas_f"]) and scores["reorder_dep"] > 0.5
    lessons = [
        Example(doc, doc)
        for file in stored.glob("lessons.spacy")
        for doc in DocBin().from_disk(file).get_docs(nlp.vocab)
    ]
    assert nlp.get_pipe("ja_pas_context").update(documents + lessons)["ja_pas_context"] > 0
    assert nlp.get_pipe("ja_reorder_comma").update(shuffled)["ja_reorder_comma"] > 0


def test_an_old_pickle_is_refused_with_the_remedy(stored):
    with pytest.raises(pickle.UnpicklingError, match="to_disk"):
        pickle.loads((stored / "pipe.pickle").read_bytes())


def test_so_is_one_from_any_other_version(nlp, monkeypatch):
    pickled = pickle.dumps(nlp.get_pipe("ja_pas_context"))
    monkeypatch.setattr(pickling, "version", lambda package: "99")
    with pytest.raises(pickle.UnpicklingError, match="to_disk"):
        pickle.loads(pickled)
