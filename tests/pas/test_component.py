import json

import pytest

from spacy_ja_pas import Argument, Frame


def frame_of(doc, lemma):
    return next(frame for frame in doc._.pas if frame.lemma == lemma)


def test_taro_ate_the_bread(ginza):
    ate = frame_of(ginza("太郎はパンを買った。家で食べた。"), "食べる")
    assert isinstance(ate, Frame) and isinstance(ate.get("ガ"), Argument)
    assert [(a.case, a.text, a.kind, a.distance) for a in ate.arguments] == [
        ("ガ", "太郎", "inter_zero", 1),
        ("ヲ", "パン", "inter_zero", 1),
        ("デ", "家", "overt", 0),
    ]
    assert ate.get("ニ") is None


@pytest.mark.parametrize(
    ("text", "lemma", "case", "argument", "kind"),
    [
        ("配送業者が荷物を運んだ。", "運ぶ", "ガ", "配送業者", "overt"),
        ("この本は父が書いた。", "書く", "ヲ", "本", "dep"),
        ("姉が焼いたケーキを食べた。", "焼く", "ヲ", "ケーキ", "dep"),
        ("姉は窓を開けて、空を見た。", "開ける", "ガ", "姉", "intra_zero"),
        ("昨日、映画を見ました。", "見る", "ガ", "著者", "exophora"),
        ("昨日、映画を見ました。", "見る", "時間", "昨日", "dep"),
        ("こちらの番号にお電話ください。", "電話する", "ガ", "読者", "exophora"),
        ("列車は東京から大阪まで走る。", "走る", "カラ", "東京", "overt"),
        ("列車は東京から大阪まで走る。", "走る", "マデ", "大阪", "overt"),
        ("象は鼻が長い。", "長い", "ガ２", "象", "dep"),
        ("ジョン・スミスが来た。", "来る", "ガ", "ジョン・スミス", "overt"),
        ("新製品（税別）を発売した。", "発売する", "ヲ", "新製品", "overt"),
    ],
)
def test_arguments(nlp, text, lemma, case, argument, kind):
    found = frame_of(nlp(text), lemma).get(case)
    assert (found.text, found.kind) == (argument, kind)
    assert (found.exophor, found.span is None) == ((argument, True) if kind == "exophora" else (None, False))


@pytest.mark.parametrize(
    ("text", "predicate", "lemma", "voice", "negated"),
    [
        ("魚は猫に食べられなかった。", "食べられなかった", "食べる", "passive", True),
        ("母が子に本を読ませた。", "読ませた", "読む", "causative", False),
        ("私は酒を飲まされた。", "飲まされた", "飲む", "causative_passive", False),
        ("弟は野菜を食べさせられた。", "食べさせられた", "食べる", "causative_passive", False),
        ("会社が証明書を発行しています。", "発行しています", "発行する", "active", False),
        ("部屋は静かではありません。", "静かではありません", "静かだ", "active", True),
        ("彼は大学生だ。", "大学生だ", "大学生だ", "active", False),
        ("政府が方針を発表。", "発表", "発表する", "active", False),
        ("大雨によって川があふれた。", "あふれた", "あふれる", "active", False),
        ("値段は高くない。", "高くない", "高い", "active", True),
        ("私は行かなければならない。", "行かなければならない", "行く", "active", False),
        ("私が説明させていただきます。", "説明させていただきます", "説明する", "active", False),
    ],
)
def test_predicates(nlp, text, predicate, lemma, voice, negated):
    (frame,) = nlp(text)._.pas
    assert (frame.predicate.text, frame.lemma, frame.voice, frame.negated) == (predicate, lemma, voice, negated)
    assert frame.head in frame.predicate and not frame.nominal


def test_event_noun(nlp):
    analysis = frame_of(nlp("研究者がデータの分析を始めた。"), "分析")
    assert analysis.nominal and analysis.get("ヲ").text == "データ"


def test_span_head_and_phrase(nlp):
    argument = frame_of(nlp("母は昨日届いた新しい掃除機を使った。"), "使う").get("ヲ")
    assert (argument.span.text, argument.head.text) == ("掃除機", "機")
    assert argument.phrase.text == "昨日届いた新しい掃除機"


def test_each_conjunct_is_an_argument_best_first(nlp):
    objects = [a for a in frame_of(nlp("父は肉と魚と野菜を焼いた。"), "焼く").arguments if a.case == "ヲ"]
    assert {(a.text, a.kind) for a in objects} == {("肉", "overt"), ("魚", "overt"), ("野菜", "overt")}
    assert [a.score for a in objects] == sorted((a.score for a in objects), reverse=True)


@pytest.mark.parametrize("size", [0, 1, 2])
def test_the_buffer_bounds_how_far_back_an_antecedent_is(pipeline, size):
    def reaches(sentences_between):
        text = "富士山は日本の山である。" + "雨が降った。" * sentences_between + "活火山である。"
        return any(
            a.text == "富士山" for a in pipeline("ja_pas_context", context_sentences=size)(text)._.pas[-1].arguments
        )

    assert [reaches(between) for between in range(3)] == [between < size for between in range(3)]


def test_nothing_passes_between_docs(nlp):
    _, second = nlp.pipe(["太郎はパンを買った。", "家で食べた。"])
    assert not {"太郎", "パン"} & {a.text for frame in second._.pas for a in frame.arguments}


def test_min_score(pipeline, nlp):
    text = "太郎はパンを買った。家で食べた。"
    kept = [a.text for frame in pipeline("ja_pas_context", min_score=0.99)(text)._.pas for a in frame.arguments]
    everything = [a for frame in nlp(text)._.pas for a in frame.arguments]
    assert kept == [a.text for a in everything if a.score >= 0.99] and len(kept) < len(everything)


def test_to_dict_is_json_with_character_offsets(nlp):
    text = "😀 太郎はパンを買った。"
    frame = json.loads(json.dumps(nlp(text)._.pas[-1].to_dict()))
    for located in (frame["predicate"], frame["head"], *frame["arguments"], frame["arguments"][0]["phrase"]):
        assert text[located["start"] : located["end"]] == located["text"]
