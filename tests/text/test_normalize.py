import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ja_pas.text.normalize import normalize


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (unicodedata.normalize("NFD", "パンがある。"), "パンがある。"),
        ("ﾊﾟﾝを､食べた｡", "パンを、食べた。"),
        ("ＡＢＣ１２３", "ABC123"),
        ("雨だが，行く．", "雨だが、行く。"),
        ("雨だが,行く.", "雨だが、行く。"),
        ("値はＡ，Ｂだ．", "値はA、Bだ。"),
        ("１，０００円と３．５キロ", "1,000円と3.5キロ"),
        ("Hello, world. 1,000", "Hello, world. 1,000"),
        ("ｅｘａｍｐｌｅ．ｃｏｍ", "example.com"),
        ("１．はじめに", "1.はじめに"),
        ("葛\U000e0100城\u200b市", "葛城市"),
        ("あ\r\nい\rう\0え\tお", "あ\nい\nう え お"),
    ],
)
def test_spellings_fold_into_one(source, expected):
    assert normalize(source).text == expected


@given(st.text())
def test_offsets_are_ordered_and_inside_the_source(source):
    folded = normalize(source)
    assert len(folded.text) == len(folded.starts) == len(folded.ends)
    assert folded.starts == sorted(folded.starts)
    assert all(0 <= start < end <= len(source) for start, end in zip(folded.starts, folded.ends, strict=True))
