import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ja_pas import Stream
from spacy_ja_pas.results.records import FRAMES, ArgumentRecord, FrameRecord
from spacy_ja_pas.text.sentences import split_sentences


def made_up(nlp, text, *frames):
    """A Doc with these frames, the last of them main: each is `predicate[/tense or modality] case=referent...`."""
    doc, records = nlp.make_doc(text), {}
    for described in frames:
        head, *pairs = described.split()
        predicate, *form = head.split("/")
        start = text.rindex(predicate)
        sentence = next(sentence for sentence in split_sentences(text) if sentence.end > start)
        arguments = []
        for case, referent in (pair.split("=") for pair in pairs):
            at = text.find(referent) - start
            kind = "overt" if start + at >= sentence.start else "inter_zero"
            place = (1, at, at, at + len(referent)) if referent in text else ()
            arguments.append(ArgumentRecord(case, referent, kind if place else "exophora", 0.9, *place))
        lemma = "思う" if predicate.startswith("思") else "する"
        tense, modality = "past" if "past" in form else None, tuple({*form} - {"past"})
        fields = lemma, False, "active", False, arguments, lemma, tense, modality
        edges = sentence.starts[0] - start, sentence.end - start
        records[start] = [FrameRecord(0, predicate, 1, *fields, edges, described == frames[-1])]
    FRAMES.write(doc, records)
    return doc


@pytest.mark.parametrize(
    ("restored", "frames"),
    [
        ("太郎が来た。⟦太郎は⟧本を読み、寝た。", ["読み ガ=太郎 ヲ=本", "寝た ガ=太郎"]),
        ("太郎が来た。しかし、⟦太郎は⟧寝た。", ["寝た ガ=太郎"]),
        ("太郎が来た。\n- 【追記】⟦太郎は⟧寝た。", ["寝た ガ=太郎"]),
        ("太郎が来た。雨が降ったので、⟦太郎は⟧寝た。", ["降った ガ=雨", "寝た ガ=太郎"]),
        ("太郎が来た。⟦太郎が⟧寝たので、母が怒った。", ["寝た ガ=太郎", "怒った ガ=母"]),
        ("太郎が来た。⟦太郎が⟧本は読んだ。", ["読んだ ガ=太郎 ヲ=本"]),
        (
            "太郎が来た。⟦太郎は⟧川が流れ、鳥が鳴いた谷を見た。",
            ["流れ ガ=川", "鳴いた/past ガ=鳥", "見た ガ=太郎 ヲ=谷"],
        ),
        ("太郎が来た。⟦太郎は⟧母が書いた、本を見た。", ["書いた/past ガ=母", "見た ガ=太郎 ヲ=本"]),
        ("太郎が来た。⟦太郎は⟧「寝たい」と言った。", ["寝たい ガ=太郎", "言った ガ=太郎"]),
        ("『別離』が出た。⟦『別離』は⟧売れた。", ["売れた ガ=別離"]),
        ("卵と牛乳を買った。母が⟦卵と牛乳を⟧使った。", ["使った ガ=母 ヲ=卵 ヲ=牛乳"]),
        ("猫が来た。母は⟦猫を⟧タマと呼んだ。", ["呼んだ ガ=母 ヲ=猫 ト=タマ"]),
        ("楽しかったです。⟦私は⟧鍋を買いました。", ["買いました/past ガ=著者 ヲ=鍋"]),
        ("良い宿だと⟦私は⟧思います。", ["思います ガ=著者 ト=宿だ"]),
        # These are left alone.
        ("太郎が来た。「寝た。」", ["寝た ガ=太郎"]),
        ("「太郎が来た。\n\n寝た。\n\n雨だ」", ["寝た ガ=太郎"]),
        ("「太郎が来た。寝た。", ["寝た ガ=太郎"]),
        ("太郎が来た。寝た。雨だ」", ["寝た ガ=太郎"]),
        ("> 太郎が来た。寝た。", ["寝た ガ=太郎"]),
        ("太郎が来た。走って、寝たと母が言った。", ["走って ガ=太郎", "寝た ガ=太郎", "言った ガ=母"]),
        ("太郎が来た。書いた本が売れた。", ["書いた ガ=太郎", "売れた ガ=本"]),
        ("太郎が来た。太郎の家で寝た。", ["寝た ガ=太郎"]),
        ("太郎が来た。花子は寝た。", ["寝た ガ=太郎"]),
        ("彼が来た。寝た。", ["寝た ガ=彼"]),
        ("良いものがある。売れた。", ["売れた ガ=もの"]),
        ("新聞によると雨だ。中止を決めた。", ["決めた ガ=新聞"]),
        ("窓口を設置しました。", ["設置しました/past ガ=著者"]),
        ("弊社も満足です。窓口を設置しました。", ["設置しました/past ガ=著者"]),
        ("楽しかったです。来てください。", ["来てください/request ガ=読者"]),
    ],
)
def test_what_is_written_in_and_where(nlp, restored, frames):
    doc = made_up(nlp, re.sub("⟦.*?⟧", "", restored), *frames)
    assert doc._.restored_text == re.sub("[⟦⟧]", "", restored)


def test_a_stream_restores_from_an_earlier_doc(nlp):
    stream = Stream(nlp)
    stream("太郎はパンを買った。")
    assert stream("家で食べた。")._.restored_text.startswith("太郎は家で")


@given(
    st.lists(
        st.sampled_from(["太郎はパンを買った。", "家で食べた", "ﾊﾟﾝ", "しかし、", *"。、「」（\n 😀と"]), max_size=8
    )
)
def test_only_insertions_are_made(pipeline, parts):
    text = "".join(parts)
    restored = iter(pipeline("ja_pas_context")(text)._.restored_text)
    assert all(character in restored for character in text)
