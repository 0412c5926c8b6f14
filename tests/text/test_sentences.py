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
        "すぐ冷めた…|残念です",
        "おいしかったです |また来ます",
        "楽しいですね〜|次も来ます",
        "もし…雨なら帰る",
        "えっ…と思った。",
        "[9:30] 森: 地図は私が\n|[9:31] 林: 宿を探します",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_sentence_ends(marked, line_end):
    marked = marked.replace("\n", line_end)
    assert sentences(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("鍋が焦げました😭返してください🙏", "鍋が焦げました|返してください"),
        ("着いた♪すぐ泳ぐ", "着いた|すぐ泳ぐ"),
        ("最高♪また来る", "最高|また来る"),
        ("ケーキ🍰買った", "ケーキ買った"),
        ("転んだwww 膝が痛い", "転んだ|膝が痛い"),
        ("当たりました(*^▽^*)明日届く", "当たりました|明日届く"),
        ("外れた(´・ω・`)また買う(´・ω・`)", "外れた|また買う"),
        ("頼みますm(_ _)m", "頼みます"),
        ("寝坊です。（笑）今出ます。", "寝坊です。|今出ます。"),
        ("嬉しい😊と言った", "嬉しいと言った"),
        ("城主[2]が門[注 3]を建てた※1。", "城主が門を建てた。"),
        ("｜旅人《たびびと》が笑《わら》う", "旅人が笑う"),
        ("@cafe_bot 豆が届いた #珈琲 #朝", "豆が届いた"),
        ("【至急】[必須]鍵を返す。Q1. 誰ですか。", "鍵を返す。|誰ですか。"),
        ("森（営業）：鍵を返す", "鍵を返す"),
        ("第4条（秘密保持）　乙は守る。", "乙は守る。"),
        ("第4条 第2項に定める。", "第4条第2項に定める。"),
        ("10:30に出る", "10:30に出る"),
        ("【新刊】を買った", "【新刊】を買った"),
        ("詳細は[1]を見る", "詳細は[1]を見る"),
        ("@taroが★を付けた", "@taroが★を付けた"),
        ("C#とwww.example.comとf(a_b)と`x[1]`を使う", "C#とwww.example.comとf(a_b)と`x[1]`を使う"),
        ("#includeを書く。微笑む。", "#includeを書く。|微笑む。"),
    ],
)
def test_labels_and_markers_are_no_words(text, words):
    assert "|".join("".join(word.text for word in s.words) for s in split_sentences(text)) == words


def test_a_label_names_the_speaker():
    assert [s.speaker for s in split_sentences("森：行く。待て。\n[9:31] 林 一郎: はい")] == ["森", None, "林 一郎"]


def test_list_markers_are_no_words():
    assert [[word.text for word in s.words] for s in split_sentences("- [x] 傘\n(2) 水")] == [["傘"], ["水"]]


def test_endless_sentence_is_cut_at_commas():
    text = "雨が降り、" * 2000
    parts = sentences(text)
    assert "".join(parts) == text
    assert all(len(part) <= LONGEST_SENTENCE and part.endswith("、") for part in parts)


@given(st.text("あ猫を食べた。、「」()1.a \n\r\t-#`\0😀ﾊﾟ㈱", max_size=40))
def test_words_cover_every_letter_in_order(text):
    text = text.replace("#", "# ")  # a heading; a hashtag is no word
    spans = [span for s in split_sentences(text) for span in zip(s.starts, s.ends, strict=True)]
    assert spans == sorted(spans)
    covered = {at for start, end in spans for at in range(start, end)}
    assert all(at in covered for at, character in enumerate(text) if character in "あ猫を食べた")


@pytest.mark.parametrize("unit", ["彼は「行く。待て。」と言った。", "あ", " ", "\ufdfa", "😀"])
def test_pieces_rebuild_the_text_within_sudachis_limit(unit):
    text = unit * (40_000 // len(unit))
    parts = list(pieces(text))
    assert "".join(piece for _, piece in parts) == text
    assert all(text.startswith(piece, offset) and len(piece.encode()) <= 49_149 for offset, piece in parts)
    assert all(offset % len(unit) == 0 for offset, _ in parts)


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("２　乙は報告する。", "乙"),
        ("3 本契約は終了する。", "本"),
        ("2 前項の規定による。", "前項"),
        ("3 人が来た。", "3"),
        ("2 つの案がある。", "2"),
        ("10 年が過ぎた。", "10"),
        ("3 本の木がある。", "3"),
    ],
)
def test_a_paragraph_number_is_no_word_but_a_count_is(line, first):
    (sentence,) = split_sentences(line)
    assert sentence.words[0].text.startswith(first)
