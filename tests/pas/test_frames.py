"""What a frame says, through the bundled model."""

import pytest


def frame_at(doc, text):
    at = doc.text.index(text)
    return next((frame for frame in doc._.pas if frame.predicate.start_char <= at < frame.predicate.end_char), None)


@pytest.mark.parametrize(
    ("text", "at", "wanted"),
    [
        ("この窓は閉められない。", "閉め", {"voice": "active", "modality": ("potential",), "negated": True}),
        ("先生が東京へ帰られた。", "帰ら", {"voice": "active", "modality": ()}),
        ("弟は兄に褒められなかった。", "褒め", {"voice": "passive", "modality": ()}),
        ("客は一時間も待たされた。", "待た", {"voice": "causative_passive", "lemma": "待つ"}),
        (
            "乙は資料を複製または配布してはならない。",
            "複製",
            {"negated": True, "modality": ("prohibition",), "lemma": "複製する"},
        ),
        ("乙は権利を譲渡し、又は貸与してはならない。", "譲渡", {"negated": True, "is_main": True}),
        ("よく掃除されているなぁ。", "掃除", {"negated": False}),
        ("雨は降らないかもしれない。", "降ら", {"negated": True, "modality": ("conjecture",)}),
        ("姉が焼いたパンを食べた。", "焼い", {"is_main": False, "tense": "past"}),
        ("会員は本を借りることができる。", "借り", {"is_main": True, "tense": "nonpast"}),
        ("新工場が来春に稼働。", "稼働", {"nominal": False, "lemma": "稼働する", "tense": None}),
    ],
)
def test_form(nlp, text, at, wanted):
    frame = frame_at(nlp(text), at)
    assert {name: getattr(frame, name) for name in wanted} == wanted


def test_a_function_expression_has_no_frame_and_its_subject_is_the_events(nlp):
    (frame,) = nlp("会員は本を借りることができない。")._.pas
    assert frame.predicate.text == "借りることができない"
    assert [(a.case, a.text, a.kind, a.particle) for a in frame.arguments[:2]] == [
        ("ガ", "会員", "dep", "は"),
        ("ヲ", "本", "overt", "を"),
    ]


@pytest.mark.parametrize(
    ("text", "at"),
    [("警察によると、男が逃げた。", "よる"), ("本規約に同意する。", "規約"), ("少なくとも三人が来た。", "少な")],
)
def test_no_frame(nlp, text, at):
    assert frame_at(nlp(text), at) is None


@pytest.mark.parametrize(
    ("text", "at", "case", "field", "values"),
    [
        ("売主または買主が費用を払う。", "払う", "ガ", "text", {"売主", "買主"}),
        ("午前9時30分に店を開けた。", "開け", "時間", "text", {"午前9時30分"}),
        ("弟はC#を覚えた。", "覚え", "ヲ", "text", {"C#"}),
        ("指数は-3%を示した。", "示し", "ヲ", "text", {"-3%"}),
        ("兄は「風の谷の話」を読んだ。", "読ん", "ヲ", "text", {"風の谷の話"}),
        ("パンを売る「こむぎ屋」が閉店した。", "閉店", "ガ", "phrase", {"パンを売る「こむぎ屋」"}),
        ("市長は橋を建設しないと述べた。", "述べ", "ト", "text", {"建設しない"}),
        ("米と甘い酒を買った。", "甘い", "ガ", "text", {"酒"}),
        ("城主[2]が門を建てた。", "建て", "ガ", "text", {"城主"}),
        ("森さんが月末までに請求書を出す。", "出す", "マデニ", "particle", {"までに"}),
        ("この寺は住民によって再建された。", "再建", "ニヨッテ", "active_case", {"ガ"}),
        ("この寺は住民によって再建された。", "再建", "ガ", "active_case", {"ヲ"}),
        ("父は娘に皿を洗わせた。", "洗わ", "ニ", "active_case", {"ガ"}),
        ("父は娘に皿を洗わせた。", "洗わ", "ガ", "active_case", {None}),
        ("僕は姉に服を選んでもらった。", "選ん", "ニ", "active_case", {"ガ"}),
        ("窓を閉めてくれますか。", "閉め", "ガ", "text", {"読者"}),
    ],
)
def test_arguments(nlp, text, at, case, field, values):
    found = (getattr(a, field) for a in frame_at(nlp(text), at).arguments if a.case == case)
    assert {getattr(value, "text", value) for value in found} == values


def test_sentences_without_a_parser(pipeline):
    doc = pipeline("ja_pas_context")("【速報】鍋が焦げた😭返してください")
    assert [sentence.text for sentence in doc.sents] == ["【速報】鍋が焦げた😭", "返してください"]
    assert [frame.sentence.text for frame in doc._.pas] == ["鍋が焦げた", "返してください"]


def test_a_noun_inside_the_ending_is_no_argument(nlp):
    assert nlp("甲は、損害を賠償する責任を負わないものとする。")._.pas[-1].get("ガ").text == "甲"


def test_an_honorific_keeps_its_name_across_a_reading(nlp):
    assert nlp("俳優の山田辰夫(やまだ・たつお)氏が死去した。")._.pas[-1].get("ガ").text == "山田辰夫(やまだ・たつお)氏"
