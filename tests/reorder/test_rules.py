"""Each rule's plainest good and bad example are in docs/rewriting.md. These are the conditions behind them."""

import re

import pytest
import torch

from spacy_ja_pas.reorder.draft import Draft
from spacy_ja_pas.reorder.parse import parse_drafts
from spacy_ja_pas.reorder.rules.commas import comma_verdicts
from spacy_ja_pas.reorder.rules.constraints import Walls
from spacy_ja_pas.reorder.rules.order import sure_moves
from spacy_ja_pas.reorder.rules.rereading import is_read_as_meant
from spacy_ja_pas.text.sentences import as_one_sentence

LONG = "駅前の市役所の一階の窓口の"


@pytest.fixture(scope="module")
def refine(pipeline):
    return pipeline("ja_reorder_comma")


@pytest.fixture(scope="module")
def parsed(refine):
    def parse(text):
        with torch.inference_mode():
            network = refine.get_pipe("ja_reorder_comma").network
            return parse_drafts(network, [Draft.of(as_one_sentence(text))], read_commas=True)[1][0]

    return parse


@pytest.fixture(scope="module")
def movable(parsed):
    """The phrases that the rules would move if the network were fairly sure of every swap."""

    def phrases(text):
        parse = parsed(text)
        swaps = {(a, b): (0.1, 0.9, 0, 0) for b in range(len(parse)) for a in range(b)}
        return [parse.text(move.earlier[0]) for move, _ in sure_moves(Walls(parse), swaps)]

    return phrases


@pytest.mark.parametrize(
    ("phrase", "kept", "moved"),
    [
        ("書類を", "書類を窓口で受け取る。", f"書類を{LONG}端末で受け取る。"),
        ("書類を", f"書類を、{LONG}端末で受け取る。", f"書類を{LONG}端末で受け取る。"),
        ("書類を", f"書類を{LONG}端末で、受け取る。", f"書類を{LONG}端末で受け取る。"),
        ("これを|申請", f"これを{LONG}端末で受け取る。", f"申請書類を{LONG}端末で受け取る。"),
        ("書類を", f"書類を{LONG}担当者に渡す。", f"書類を{LONG}端末で渡す。"),
        ("書類を", "書類を海外の支店から届いた大きな封筒で送る。", "書類を海外の支店の特別な大きな封筒で送る。"),
        ("必ず", f"必ず{LONG}案内を読んでから帰る。", f"必ず{LONG}案内を読む。"),
        ("必ず", f"必ず{LONG}担当者になる。", f"必ず{LONG}担当者に会う。"),
        ("[やし]", f"やはり{LONG}案内を読む。", f"しっかり{LONG}案内を読む。"),
        ("[少し]", f"少し{LONG}案内を読む。", f"しっかり{LONG}案内を読む。"),
        ("[三市]", f"三日に{LONG}案内を送る。", f"市民に{LONG}案内を送る。"),
        ("[友「]", f"友人と{LONG}前で話す。", f"「本館」と{LONG}職員が呼ぶ。"),
        ("定評が", f"定評が{LONG}対応はある。", f"定評が{LONG}対応にはある。"),
        ("兄が", "兄が英語が学生のころからよくできる友人を招いた。", "兄が妹が学生のころからよく知る友人を招いた。"),
    ],
)
def test_what_keeps_a_phrase_in_place(movable, phrase, kept, moved):
    assert [any(re.match(phrase, text) for text in movable(sentence)) for sentence in (kept, moved)] == [False, True]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("赤、青、白の旗を立てた。", "赤、青、白の旗"),
        ("鉛筆と昨日駅前の文房具店で買った消しゴムを使う。", "^鉛筆と"),
        ("朝から会議の準備がすべて終わる夜まで働いた。", "^朝から"),
        ("顔を洗って、新しい歯ブラシで歯を磨いてから寝る。", "洗って、.*磨いてから"),
        ("毎日新聞の朝刊の経済面によると、株価は上がった。", "毎日新聞"),
        ("彼は「母が本を読む。", "^彼は「母が本を読む。$"),
        ("「前の段落。\n\n母が本を読む。\n\n後の段落」", "母が本を読む。"),
    ],
)
def test_even_an_eager_network_keeps_what_carries_meaning(eager, text, kept):
    assert re.search(kept, eager("careful")(text)._.refined_text)


@pytest.mark.parametrize("text", ["鉛筆と消しゴムを使う。", "顔を洗って歯を磨いて寝る。", "昨日東京駅に着いた。"])
def test_no_hint_parts_conjuncts_clauses_in_sequence_or_two_nouns(eager, text):
    assert eager("careful")("母が本を読む。")._.hints and not eager("careful")(text)._.hints


@pytest.mark.parametrize(
    ("text", "logit", "changed"),
    [
        ("式は2020年1月1日零時に始まった。", 9, []),
        ("1998年市は図書館を開いた。", 9, ["1998年"]),
        ("母は、泣く子を抱いた。", -9, []),
        ("この、海外で作られた部品を使う。", -9, []),
        ("雨が降ったので、試合を、やめた。", -9, ["試合を"]),
        ("店で売られる、野菜、果物、魚を買う。", -9, []),
    ],
)
def test_what_a_sure_network_may_do_with_commas(parsed, text, logit, changed):
    parse = parsed(text)
    assert [parse.text(at) for at, _ in comma_verdicts(parse, range(len(parse)), [logit] * len(parse))] == changed


def test_a_move_is_withdrawn_if_the_phrase_would_be_read_into_the_clause_it_passes(parsed):
    assert is_read_as_meant(parsed("赤い本を母が読む。"), [2, 0, 1, 3], parsed("母が赤い本を読む。"))
    assert not is_read_as_meant(parsed("本を書いた人を父が待つ。"), [3, 0, 1, 2, 4], parsed("父が本を書いた人を待つ。"))


@pytest.mark.parametrize(
    ("text", "refined"),
    [
        (
            "自動的に Docker で作成された古いイメージは削除されます。",
            "Docker で作成された古いイメージは自動的に削除されます。",
        ),
        (
            "担当者は設定を Visual Studio の画面の右側にあるメニューで変更します。",
            "担当者は Visual Studio の画面の右側にあるメニューで設定を変更します。",
        ),
        (
            "自動的に `cleanup` が作った一時的な古いファイルは削除されます。",
            "`cleanup` が作った一時的な古いファイルは自動的に削除されます。",
        ),
        (f"PDF を{LONG}端末で受け取る。", f"{LONG}端末で PDF を受け取る。"),
        (f"PDFを{LONG}端末で受け取る。", f"{LONG}端末でPDFを受け取る。"),
        (
            "この機能は古い端末でも使えますが Windows では追加の設定が必要になることがあります。",
            "この機能は古い端末でも使えますが、Windows では追加の設定が必要になることがあります。",
        ),
        ("この、設定を、VS Code で、有効に、します。", "この設定を VS Code で有効にします。"),
    ],
)
def test_spaces_round_latin_words_stay_right(refine, suggested, text, refined):
    assert suggested(refine(text)) == refined


@pytest.mark.parametrize("gap", ["[1]", "😀", "  ", "　", "\n"])
def test_nothing_passes_a_gap_and_no_comma_comes_before_one(eager, gap):
    for text in (f"本を{gap}母が読む。", f"本を母が{gap}読む。"):
        refined = eager("rewrite")(text)._.refined_text
        assert refined.replace("、", "") == text and f"、{gap}" not in refined
    assert eager("rewrite")("本を母が読む。")._.refined_text.replace("、", "") == "母が本を読む。"


def test_a_reason_quotes_the_source_as_it_was_typed(refine):
    (hint,) = refine(f"ＰＤＦﾌｧｲﾙを{LONG}端末で受け取る．")._.hints
    assert re.findall("「(.*?)」", hint.reason) == ["ＰＤＦﾌｧｲﾙを", "受け取る"]
    (refinement,) = refine("「設定の手引き」を、配ります。")._.refinements
    assert refinement.reason.startswith("「「設定の手引き」を」")
