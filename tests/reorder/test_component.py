import ginza as ginza_api
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st


def test_a_far_phrase_is_moved_with_its_reason(nlp, hard):
    doc = nlp(hard)
    (refinement,) = doc._.refinements
    assert doc._.refined_text == "先週の会議で部長が配った新しい資料をすぐに読んでください。"
    assert refinement.kind == "reorder" and refinement.score >= nlp.get_pipe("ja_reorder_comma").min_score
    assert "「すぐに」" in refinement.reason and "「読んでください」" in refinement.reason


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


def test_min_score_of_one_changes_nothing(pipeline, hard):
    assert pipeline("ja_reorder_comma", min_score=1.0)(hard)._.refined_text == hard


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
