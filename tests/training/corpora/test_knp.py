import pytest

from spacy_ja_pas.training.corpora.convert import convert_own
from spacy_ja_pas.training.corpora.knp import CorpusError, read_knp
from spacy_ja_pas.training.corpora.readers import read_documents
from spacy_ja_pas.training.gold import Slot


def test_parentheticals_are_put_back(knp):
    ((text, annotation),) = read_knp(knp, "a.knp")
    assert text == "花子（姉）は、茶と餅を買った。花子は帰って、話した。"
    assert [(text[p.start : p.end], p.parent) for p in annotation.phrases[:3]] == [
        ("花子（姉）は、", 4),
        ("姉", 0),
        ("茶と", 3),
    ]


def test_arguments_conjuncts_and_coreference(knp):
    ((text, annotation),) = read_knp(knp, "a.knp", parentheticals=False)
    assert text.startswith("花子は、") and [p.is_conjunct for p in annotation.phrases[:3]] == [False, True, False]
    assert {Slot(3, "ヲ", (1, 2), (1, 2)), Slot(6, "ガ", (4,), (4, 0)), Slot(6, "ニ", ("著者",), ("著者",))} <= set(
        annotation.slots
    )


def test_a_file_may_hold_many_documents(knp):
    assert len(list(read_knp(knp + knp.replace("memo", "note"), "a.knp"))) == 2


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("茶 ちゃ 茶 名詞 6 普通名詞 1 * 0 * 0 NIL", "茶 名詞", 9), ("+ 2P", "+ 20P", 8), ("* 2P", "* twoP", 7)],
)
def test_a_malformed_file_is_named_with_its_line(knp, old, new, line):
    with pytest.raises(CorpusError, match=f"^a.knp:{line}: "):
        list(read_knp(knp.replace(old, new), "a.knp"))


def test_a_truncated_file(knp):
    with pytest.raises(CorpusError, match=r"a.knp:37: .*EOS"):
        list(read_knp(knp.removesuffix("EOS\n"), "a.knp"))


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("euc-jp", "\n"), ("cp932", "\r\n"), ("utf-16", "\n")]
)
def test_files_as_people_save_them(knp, tmp_path, encoding, line_end):
    (tmp_path / "a.knp").write_text(knp, encoding, newline=line_end)
    convert_own(str(tmp_path), tmp_path, hold_out=False)
    assert read_documents(tmp_path / "documents/train") == list(read_knp(knp, "a.knp"))


def test_a_morpheme_that_lacks_its_reading_or_lemma(knp):
    assert list(read_knp(knp.replace("茶 ちゃ 茶", "茶 ちゃ"), "a.knp")) == list(read_knp(knp, "a.knp"))
