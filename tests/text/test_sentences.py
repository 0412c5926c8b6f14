import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ja_pas.text.cuts import pieces
from spacy_ja_pas.text.sentences import LONGEST_SENTENCE, split_sentences


def sentences(text):
    return [text[sentence.start : sentence.end] for sentence in split_sentences(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "雨だ。|傘を持つ！|行くか？|行く",
        "雨だ．|傘を持つ｡|行く.|帰る",
        "彼は「行く。待て。」と言った。|帰った。",
        "本（上巻だ。下巻はない。）を買った。",
        "「行くよ。」|彼は言った。",
        "https://example.com/a。b?x=1 を見た。|閉じた。",
        "https://ja.wikipedia.org/wiki/モーニング娘。/履歴 を見た。",
        "`a。b` を実行した。",
        "すごい！と思った。|Yahoo!ニュースを読む。",
        "円周率は3.14だ。",
        "はじめに\n|本稿では手法を述べる。",
        "概要\n|では、始めます。",
        "# 見出しは\n|本文だ。",
        "持ち物\n|・傘\n|・水筒\n|忘れないでください。",
        "1. 電源を入れる\n|2. 画面を見る\n\n|以上です。",
        "今日は楽しかった\n|また行きたい",
        "私は昨日、\n駅前の店で\nパンを買\nった。",
        "今年の夏に家族そろって訪れた北海道の小さな温泉\n旅館は料理がとてもおいしかった。",
        "- 長い項目の途中\n  改行がある。\n|- 次の項目",
        "彼は「行くと言った。|帰った。",
        "閉じ）だけある。|次だ。",
        "This is English. |It has two sentences.",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_sentence_ends(marked, line_end):
    marked = marked.replace("\n", line_end)
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


def test_list_markers_are_no_words():
    assert [[word.text for word in s.words] for s in split_sentences("- [x] 傘\n(2) 水")] == [["傘"], ["水"]]


def test_endless_sentence_is_cut_at_commas():
    text = "雨が降り、" * 2000
    parts = sentences(text)
    assert "".join(parts) == text
    assert all(len(part) <= LONGEST_SENTENCE and part.endswith("、") for part in parts)


@given(st.text("あ猫を食べた。、「」()1.a \n\r\t-#`\0😀ﾊﾟ㈱", max_size=40))
def test_words_cover_every_letter_in_order(text):
    spans = [span for s in split_sentences(text) for span in zip(s.starts, s.ends, strict=True)]
    assert spans == sorted(spans)
    covered = {at for start, end in spans for at in range(start, end)}
    assert all(at in covered for at, character in enumerate(text) if character in "あ猫を食べた😀")


@pytest.mark.parametrize("unit", ["彼は「行く。待て。」と言った。", "あ", " ", "\ufdfa", "😀"])
def test_pieces_rebuild_the_text_within_sudachis_limit(unit):
    text = unit * (40_000 // len(unit))
    parts = list(pieces(text))
    assert "".join(piece for _, piece in parts) == text
    assert all(text.startswith(piece, offset) and len(piece.encode()) <= 49_149 for offset, piece in parts)
    assert all(offset % len(unit) == 0 for offset, _ in parts)
