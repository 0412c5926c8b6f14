"""These hold by construction, so they are also checked with a network that wants to change everything."""

import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

PROTECTED = [
    "「明日は、休む。君に本を貸す」",
    "（以下、当社と呼ぶ）",
    "https://example.com/a?b=1,2",
    "`f(1, 2)`",
    "1,000",
    "十五、六",
    '"私は 本を、読む"',
]
PHRASES = [
    *[
        "すぐに",
        "私は",
        "母が",
        "本を",
        "駅で",
        "昨日",
        "友人に",
        "赤い",
        "父が買った",
        "雨が降ったので",
        "先週の会議で配った資料を",
        "ﾊﾟﾝを",
        "㈱田中と",
        "😀",
        "API を",
        "本を[1]",
    ],
    *(
        text + particle
        for text, particle in zip(PROTECTED, ["と", "は", "を", "で", "円を", "人が", "と"], strict=True)
    ),
]
phrases = st.tuples(st.sampled_from(PHRASES), st.sampled_from(["", "", "", "", "、", "、", " ", "\n", "\t", ","]))
sentences = st.tuples(
    st.sampled_from(["", "", "\n- ", "\n\n1. ", "\r\n"]),
    st.lists(phrases.map("".join), min_size=1, max_size=6).map("".join),
    st.sampled_from(["読んだ。", "渡してください。"]),
).map("".join)
texts = st.lists(sentences, min_size=1, max_size=3)


@pytest.fixture(scope="module", params=["careful", "punctuate", "eager careful", "eager rewrite"])
def refiner(request, pipeline, eager):
    return (
        eager(request.param.split()[1])
        if "eager" in request.param
        else pipeline("ja_reorder_comma", mode=request.param)
    )


def bare(text):
    return re.sub("[、， ]", "", text)


@given(texts)
def test_only_order_and_commas_change(refiner, parts):
    text = "".join(parts)
    doc = refiner(text)
    before, after = bare(text), bare(doc._.refined_text)
    assert doc.text == text
    at = 0
    for sentence in map(bare, parts):
        assert Counter(after[at : at + len(sentence)]) == Counter(sentence)
        at += len(sentence)
    assert at == len(after)
    layout = r"\s|^-|^1\."
    assert [(m.start(), m[0]) for m in re.finditer(layout, after, re.M)] == [
        (m.start(), m[0]) for m in re.finditer(layout, before, re.M)
    ]
    assert not re.search("[、，] ", doc._.refined_text) or re.search("[、，] ", text)
    assert all(doc._.refined_text.count(whole) == text.count(whole) for whole in [*PROTECTED, "本を[1]"])


@given(texts)
def test_refinements_add_up_to_the_refined_text(refiner, parts):
    doc = refiner("".join(parts))
    text = doc.text
    for r in reversed(doc._.refinements):
        assert r.reason and r.rule and 0 <= r.score <= 1 and r.replacement != r.span.text
        assert r.kind == "reorder" or bare(r.replacement) == bare(r.span.text)
        text = text[: r.span.start_char] + r.replacement + text[r.span.end_char :]
    assert text == doc._.refined_text


@settings(max_examples=40)
@given(texts)
def test_a_hint_only_reorders(eager, parts):
    for hint in eager("careful")("".join(parts))._.hints:
        assert hint.replacement != hint.span.text and Counter(bare(hint.replacement)) == Counter(bare(hint.span.text))


@settings(max_examples=40)
@given(texts)
def test_comma_style_is_followed(refiner, parts):
    text = "".join(["はい、そうです。", *parts]).replace("、", "，")
    assert "、" not in refiner(text)._.refined_text


@pytest.mark.parametrize("mode", ["careful", "commas"])
@given(parts=texts)
def test_a_second_pass_changes_nothing(pipeline, mode, parts):
    nlp = pipeline("ja_reorder_comma", mode=mode)
    once = nlp("".join(parts))._.refined_text
    assert nlp(once)._.refined_text == once
    assert mode == "careful" or bare(once) == bare("".join(parts))
