"""These hold by construction, so they are also checked with a network that wants to change everything."""

import re
from collections import Counter

import pytest
import spacy
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_ja_pas.reorder.base import Pair
from spacy_ja_pas.reorder.draft import Draft
from spacy_ja_pas.reorder.parse import parse_drafts
from spacy_ja_pas.reorder.rules.meaning import is_read_as_meant
from spacy_ja_pas.text.sentences import as_one_sentence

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


def eager(mode):
    nlp = spacy.blank("ja")
    network = nlp.add_pipe("ja_reorder_comma", config={"mode": mode}).network
    with torch.no_grad():
        network.swap[-1].bias[Pair.SWAPPED] += 30
        network.comma.weight *= -1
    return nlp


@pytest.fixture(scope="module", params=["careful", "commas", "rewrite", "eager rewrite"])
def refiner(request, pipeline):
    return eager("rewrite") if "eager" in request.param else pipeline("ja_reorder_comma", mode=request.param)


def bare(text):
    return re.sub("[、，]", "", text)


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
    layout = r"\s|^- |^1\. "
    assert [(m.start(), m[0]) for m in re.finditer(layout, after, re.M)] == [
        (m.start(), m[0]) for m in re.finditer(layout, before, re.M)
    ]
    assert all(doc._.refined_text.count(whole) == text.count(whole) for whole in PROTECTED)


@given(texts)
def test_refinements_add_up_to_the_refined_text(refiner, parts):
    doc = refiner("".join(parts))
    text = doc.text
    for r in reversed(doc._.refinements):
        assert r.reason and 0 <= r.score <= 1 and r.replacement != r.span.text
        assert r.kind == "reorder" or bare(r.replacement) == bare(r.span.text)
        text = text[: r.span.start_char] + r.replacement + text[r.span.end_char :]
    assert text == doc._.refined_text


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


@pytest.fixture(scope="module")
def eager_careful():
    """Every swap looks certain, and the second pass is off, so only the rules stand in the way."""
    nlp = eager("careful")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("spacy_ja_pas.reorder.decoding._withdraw_unstable", lambda *arguments: None)
        yield nlp


def test_the_eager_network_does_move_what_is_free(eager_careful):
    assert bare(eager_careful("母が本を読む。")._.refined_text) == "本を母が読む。"


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("赤、青、白の旗を立てた。", "赤、青、白の旗"),
        ("鉛筆と昨日買った消しゴムを使う。", "鉛筆と.*消しゴム"),
        ("朝から夜まで働いた。", "朝から.*夜まで"),
        ("顔を洗って、歯を磨いてから寝る。", "洗って、.*磨いてから"),
        ("しかし、雨が急に降った。", "^しかし、"),
        ("また、彼が本を読んだ。", "^また、"),
        ("母は泣きながら、走る弟を追った。", "泣きながら、"),
        ("彼だけが全問に答えた。", "彼だけが.*全問に"),
        ("監督が自分の作品を語った。", "監督が.*自分の"),
        ("赤を右に、青を左に置く。", "^赤を、?右に、"),
        ("水が今なお残る。", "今、?なお"),
        ("工事を今後1年以内に始める。", "今後1年"),
        ("気温も昨日よりなお高い。", "昨日より、?なお"),
        ("店が休みの時は家で食べる。", "店が.*休みの"),
        ("春に課長に、秋には部長にまで昇進した。", "課長に.*秋には"),
        ("少し南側の店には客が集まる。", "少し南側"),
        ("第二に費用の問題も残る。", "^第二に"),
        ("東京を訪問中の大臣も会議に加わった。", "東京を、?訪問中"),
        ("作者は僧だと言われるが、明確ではない。", "^作者は"),
        ("弟はと言うとまだ寝ている。", "弟は、?と言うと"),
        ("それが契機となった。", "契機となった"),
        ("駅から1kmほど北に店がある。", "1kmほど北"),
        ("兄は主に小説を読む。", "主に、?小説を"),
        ("娘を出産後に妻が倒れた。", "娘を、?出産後に"),
        ("紙から電子版の移行については検討する。", "紙から.*電子版"),
        ("皿を棚に戻して寝た。", "皿を.*戻して"),
        ("信号場を駅に格上げした。", "信号場を、?駅に"),
        ("記事が承認を受けたら公開される。", "^記事が"),
        ("比較的低賃金の業務が残る。", "^比較的"),
        ("川はその間に雨が降ったので増えた。", "その間に.*降った"),
        ("彼が魚が好きだ。", "彼が.*魚が"),
        ("彼は「母が本を読む。", "^彼は「母が本を読む。$"),
        ("「前の段落。\n\n母が本を読む。\n\n後の段落」", "母が本を読む。"),
    ],
)
def test_careful_keeps_what_carries_meaning(eager_careful, text, kept):
    assert re.search(kept, eager_careful(text)._.refined_text)


def test_a_move_is_withdrawn_if_the_phrase_would_be_read_into_the_clause_it_passes(nlp):
    network = nlp.get_pipe("ja_reorder_comma").network

    def is_kept(text, order, moved, result):
        with torch.inference_mode():
            _, (before, after) = parse_drafts(
                network, [Draft.of(as_one_sentence(t)) for t in (text, result)], read_commas=True
            )
        assert "".join(map(before.text, order)) == result
        return is_read_as_meant(before, order, moved, after)

    assert is_kept("赤い本を母が読む。", [2, 0, 1, 3], [1, 2], "母が赤い本を読む。")
    assert not is_kept("本を書いた人を駅で待つ。", [3, 0, 1, 2, 4], [2, 3], "駅で本を書いた人を待つ。")
