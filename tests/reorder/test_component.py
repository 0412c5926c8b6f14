import ginza as ginza_api
import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_ja_pas.results.refinements import STORE

FAR = "請求書を来月の初めに開かれる取引先との打ち合わせで渡します。"


def test_a_hint_is_stored_but_never_applied(nlp, hard):
    text = "資料を部長が配った。" + hard
    (doc,) = DocBin().from_bytes(DocBin(docs=[nlp(text)], store_user_data=True).to_bytes()).get_docs(nlp.vocab)
    assert [(hint.span.text, hint.replacement) for hint in doc._.hints] == [("資料を部長が", "部長が資料を")]
    assert [r.to_dict()["rule"] for r in doc._.refinements] == ["far-modifier"]
    assert doc._.refined_text.startswith("資料を部長が配った。保存")


@pytest.mark.parametrize(
    ("text", "rule"), [(FAR, "far-argument"), ("ゆっくり駅前の商店街から公園へ続く並木道を歩いた。", "far-modifier")]
)
def test_some_moves_are_only_offered_however_sure(pipeline, text, rule):
    doc = pipeline("ja_reorder_comma", min_score=0.5)(text)
    assert rule in [hint.rule for hint in doc._.hints] and doc._.refined_text.replace("、", "") == text


def test_a_record_without_a_rule_is_a_refinement(nlp):
    doc = nlp.make_doc("本を読む。")
    STORE.write(doc, {0: [("本を", "本を、", "comma", 0.9, "理由")]})
    assert (doc._.refined_text, doc._.refinements[0].rule, doc._.hints) == ("本を、読む。", "", ())


def test_punctuate_gives_rewrites_commas_and_moves_nothing(pipeline):
    punctuate, rewrite = (pipeline("ja_reorder_comma", mode=mode) for mode in ("punctuate", "rewrite"))
    text = "私は、本を、読んだが彼は、寝た。"
    assert punctuate(text)._.refined_text == rewrite(text)._.refined_text != text
    assert punctuate(FAR)._.refined_text.replace("、", "") == FAR


@pytest.mark.parametrize("mode", ["careful", "rewrite"])
def test_no_edit_cuts_a_term_but_it_moves_whole(pipeline, suggested, mode):
    nlp = spacy.blank("ja")
    terms = ["書を来", "領収書", "取引先との打ち合わせ", "で渡す", "資料を，配り", "なお A", ""]
    nlp.add_pipe("ja_reorder_comma", config={"mode": mode, "terms": terms})
    for text, term in [
        (FAR, "書を来"),
        (FAR.replace("請求書を", "写真を").replace("渡します", "渡す"), "で渡す"),
        ("会議の資料を、配ります。", "資料を、配り"),
        ("なおＡ方式の申し込みの受付は先着順に行う。", "なおＡ"),
    ]:
        assert term not in suggested(pipeline("ja_reorder_comma", mode=mode)(text))
        assert term in suggested(nlp(text))
    refined = suggested(nlp(FAR.replace("請求書を", "領収書を次の").replace("来月", "月")))
    assert refined.replace("、", "").endswith("取引先との打ち合わせで領収書を渡します。")


def test_the_papers_example(pipeline):
    refined = pipeline("ja_reorder_comma", mode="rewrite")("五十歳を今年は迎える。")._.refined_text
    assert refined.replace("、", "") == "今年は五十歳を迎える。"


def test_rewrite_ignores_the_authors_commas(pipeline):
    rewrite = pipeline("ja_reorder_comma", mode="rewrite")
    assert (
        rewrite("私は、本を、読んだが彼は、寝た。")._.refined_text
        == rewrite("私は本を読んだが彼は寝た。")._.refined_text
    )


@pytest.mark.parametrize(("stop", "comma"), [("。", "、"), ("．", "，")])
def test_commas_mode_adds_a_missing_comma(pipeline, stop, comma):
    text = f"昨日は朝から強い雨が降っていたが午後には空がきれいに晴れた{stop}"
    assert pipeline("ja_reorder_comma", mode="commas")(text)._.refined_text == text.replace("たが", "たが" + comma)


def test_min_score_of_one_changes_nothing(pipeline):
    text = FAR + "会議の資料を、配ります。"
    assert pipeline("ja_reorder_comma", min_score=1.0)(text)._.refined_text == text


def test_heads_and_labels_on_blank(nlp):
    assert [(t.text, t.dep_, t.head.text) for t in nlp("猫が赤い魚を食べた。")] == [
        ("猫", "nsubj", "食べ"),
        ("が", "case", "猫"),
        ("赤い", "acl", "魚"),
        ("魚", "obj", "食べ"),
        ("を", "case", "魚"),
        ("食べ", "ROOT", "食べ"),
        ("た", "aux", "食べ"),
        ("。", "punct", "食べ"),
    ]


def test_set_heads_false_leaves_the_parse_alone(pipeline, hard):
    doc = pipeline("ja_reorder_comma", set_heads=False)(hard)
    assert not doc.has_annotation("DEP") and doc._.refinements


PARTS = [
    "彼は",
    "「行く。待て。」と",
    "言った",
    "。",
    "．",
    "、",
    "見出し\n",
    " ",
    "\n\n",
    "- ",
    "ことができる",
    "に対して",
    "(",
    "OK",
    "😀",
]


@pytest.mark.parametrize("host", ["nlp", "ginza"])
@settings(max_examples=60)
@given(text=st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_each_sentence_is_one_tree(request, host, text):
    doc = request.getfixturevalue(host)(text)
    for sentence in doc.sents if len(doc) else ():
        (root,) = (token for token in sentence if token.head == token)
        assert all(root.is_ancestor(token) for token in sentence if token != root)
        assert all(token.dep_ and (token.dep_ == "ROOT") == (token == root) for token in sentence)


def test_ginzas_bunsetsu_still_work(ginza, hard):
    doc = ginza("彼は「行く。待て。」と言った。" + hard)
    assert len(list(doc.sents)) == 2
    assert "".join(span.text for sentence in doc.sents for span in ginza_api.bunsetu_spans(sentence)) == doc.text


@pytest.mark.parametrize(
    ("text", "compound"),
    [("引き出しの中には消しゴムが入っている。", "消しゴム"), ("雪の峠では立ち往生が相次いだ。", "立ち往生")],
)
def test_no_comma_parts_a_compound_that_sudachi_cuts(pipeline, text, compound):
    assert compound in pipeline("ja_reorder_comma", mode="rewrite")(text)._.refined_text


def test_the_transformer_model_runs_from_its_bundled_adapters():
    nlp = spacy.blank("ja")
    nlp.add_pipe("ja_reorder_comma_trf", config={"mode": "rewrite"})
    doc = nlp("五十歳を今年は迎える。")
    assert doc._.refined_text.replace("、", "") == "今年は五十歳を迎える。" and doc[1].head.text == "迎える"
