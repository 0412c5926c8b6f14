import unicodedata

import ginza as ginza_api
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ja_pas import Stream, passages, process

STORY = "太郎はパンを買った。家で食べた。"


def arguments(doc):
    return [(f.lemma, a.case, unicodedata.normalize("NFKC", a.text), a.kind) for f in doc._.pas for a in f.arguments]


def test_an_antecedent_in_an_earlier_doc(nlp):
    stream = Stream(nlp)
    stream("太郎はパンを買った。")
    doc = stream("家で食べた。")
    subject = doc._.pas[0].get("ガ")
    assert (subject.text, subject.kind, subject.distance, subject.start_char) == ("太郎", "inter_zero", 1, -10)
    assert subject.span is subject.head is subject.phrase is subject.exophor is None
    assert doc.to_bytes()


def test_streams_never_mix(nlp):
    first, second = Stream(nlp), Stream(nlp)
    first("太郎はパンを買った。")
    second("花子はパンを買った。")
    assert [stream("家で食べた。")._.pas[0].get("ガ").text for stream in (first, second)] == ["太郎", "花子"]
    first.reset()
    assert arguments(first("家で食べた。")) == arguments(nlp("家で食べた。"))


def test_cuts_change_nothing(nlp, hard, assert_same, monkeypatch):
    text = (STORY * 3 + hard + "彼は「行く。待て。」と言った。\n") * 8
    monkeypatch.setattr("spacy_ja_pas.text.cuts._MOST_CHARACTERS", 100)
    assert len(list(passages(nlp, [text]))) > 5
    doc = process(nlp, text)
    assert_same(doc, nlp(text))
    assert all(a.span or a.exophor for frame in doc._.pas for a in frame.arguments)


def test_ginzas_bunsetsu_survive_the_cuts(ginza, monkeypatch):
    monkeypatch.setattr("spacy_ja_pas.text.cuts._MOST_CHARACTERS", 50)
    doc = process(ginza, STORY * 10)
    assert [span.text for span in ginza_api.bunsetu_spans(doc)] == [
        "太郎は",
        "パンを",
        "買った。",
        "家で",
        "食べた。",
    ] * 10


def test_past_sudachis_limit(nlp):
    text = STORY * 1100
    doc = process(nlp, text)
    assert doc.text == text and len(doc._.pas) == 2200
    assert doc._.pas[-1].predicate.start_char == len(text) - 4


def test_a_sentence_of_2000_characters(nlp):
    doc = nlp("猫が魚を食べ、" * 290 + "犬が寝た。")
    assert len(list(doc.sents)) == 1
    assert sum(frame.get("ヲ") is not None for frame in doc._.pas) >= 290


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("パン", "ﾊﾟﾝ").replace("。", "｡").replace("、", "､"),
        lambda text: text.replace("3", "３").replace("PC", "ＰＣ"),
        lambda text: text.replace("、", "，").replace("。", "．"),
        lambda text: text.replace("、", ","),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("PC", " PC "),
        lambda text: text.replace("太郎", "太\ufe00郎").replace("は", "は \t "),
    ],
)
def test_spellings_give_the_same_frames(nlp, respell):
    text = "太郎は、パンを3個買った。\n家でPCを見ながら、食べた。"
    found = [(*rest, argument.replace("\ufe00", ""), kind) for *rest, argument, kind in arguments(nlp(respell(text)))]
    assert found == arguments(nlp(text))


@pytest.mark.parametrize("noise", ["😀👨‍👩‍👧", "(´・ω・`)", "\0", " \t  ", "@user ", ";", "「", "）", "Hello there. "])
def test_noise_loses_nothing(nlp, noise):
    for text in (noise + "猫が魚を食べた", "猫が魚を食べた" + noise):
        doc = process(nlp, text)
        assert doc._.refined_text == doc.text == text
        assert ("食べる", "ヲ", "魚", "overt") in arguments(doc)


@pytest.mark.parametrize("text", ["", " ", "\n\t\n", "\u200b", "This is only English, nothing more.", "😀", "。。。"])
def test_no_japanese_no_frames(nlp, text):
    doc = process(nlp, text)
    assert (doc._.pas, doc._.refinements, doc._.refined_text) == ((), (), text)


@given(
    st.lists(st.one_of(st.text(max_size=4), st.sampled_from(["猫が", "魚を", "食べた", "。", "、", " ", "\n"]))).map(
        "".join
    )
)
def test_any_text_keeps_its_characters_and_offsets(nlp, text):
    doc = process(nlp, text)
    assert doc.text == text
    assert sorted(doc._.refined_text.replace("、", "").replace("，", "")) == sorted(
        text.replace("、", "").replace("，", "")
    )
    assert all(text.startswith(a.text, a.start_char) for f in doc._.pas for a in f.arguments if not a.exophor)
