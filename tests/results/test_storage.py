import gc

import spacy
from spacy.tokens import Doc

from spacy_ja_pas import process
from spacy_ja_pas.results import reading
from spacy_ja_pas.results.vocabulary import ForgetfulTokenizer

STORY = "太郎はパンを買った。家で食べた。"


def test_a_slice_without_results_is_not_taken_for_unprocessed(nlp):
    part = nlp(STORY)[2:4].as_doc(copy_user_data=True)
    for doc in (part, Doc(nlp.vocab).from_bytes(part.to_bytes())):
        assert (doc._.pas, doc._.entities, doc._.refined_text) == ((), (), "パンを")


def test_only_results_take_room(nlp):
    doc = nlp(STORY * 20)
    assert sum(key[1] == "ja_pas_context" for key in doc.user_data) <= len(doc._.pas) + 1


def test_both_components_read_a_doc_once_and_keep_nothing_of_it(nlp, monkeypatch):
    read, split = [], reading.split_sentences
    monkeypatch.setattr(reading, "split_sentences", lambda text: read.append(text) or split(text))
    docs = list(nlp.pipe([STORY, "雨が降る。"]))
    assert read == [doc.text for doc in docs]
    del docs
    gc.collect()
    assert not reading._last_batch


def test_the_garbage_collector_is_left_as_it_was(nlp):
    nlp(STORY)
    assert gc.isenabled()
    gc.disable()
    try:
        nlp(STORY)
        assert not gc.isenabled()
    finally:
        gc.enable()


def test_a_forgetful_tokenizer_keeps_few_words_and_whole_docs(nlp, assert_same, monkeypatch):
    monkeypatch.setattr("spacy_ja_pas.results.vocabulary._MOST_STRINGS", 20)
    monkeypatch.setattr("spacy_ja_pas.text.cuts._MOST_CHARACTERS", 50)
    forgetful = spacy.blank("ja")
    forgetful.tokenizer = ForgetfulTokenizer(forgetful.vocab)
    for name in nlp.pipe_names:
        forgetful.add_pipe(name, source=nlp)
    texts = [f"{number}番の猫が寝た。" for number in range(100)]
    docs = list(forgetful.pipe(texts))
    assert [doc.text for doc in docs] == texts
    assert "50" in docs[50].vocab.strings and "50" not in docs[-1].vocab.strings
    assert_same(process(forgetful, STORY * 10), nlp(STORY * 10))
