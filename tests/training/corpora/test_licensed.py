"""The papers' corpora, in small files written for these tests."""

import re

import pytest
import spacy

from spacy_ja_pas.training.corpora.convert import convert
from spacy_ja_pas.training.corpora.knp import CorpusError, read_knp
from spacy_ja_pas.training.corpora.ntc import read_ntc
from spacy_ja_pas.training.corpora.readers import DocumentReader, read_documents
from spacy_ja_pas.training.gold import Annotation, Slot
from spacy_ja_pas.training.loop import train
from spacy_ja_pas.training.recipes import training_config

NTC = """# S-ID:950101001-001 KNP:96/10/27
* 0 2D
猫 ねこ * 名詞 普通名詞 * * id="1"/eq="1"
が が * 助詞 格助詞 * * _
* 1 2D
犬 いぬ * 名詞 普通名詞 * * id="2"
に に * 助詞 格助詞 * * _
* 2 -1D
追跡 ついせき * 名詞 サ変名詞 * * _
さ さ する 動詞 * サ変動詞 未然形 alt="passive"/ga="2"/ga_type="dep"/o="1"/type="pred"
れた れた れる 接尾辞 動詞性接尾辞 母音動詞 タ形 _
。 。 * 特殊 句点 * * _
EOS
# S-ID:950101001-002 KNP:96/10/27
* 0 1D
猫 ねこ * 名詞 普通名詞 * * id="1"/eq="1"
小屋 こや * 名詞 普通名詞 * * ana_id="2"/id="3"
を を * 助詞 格助詞 * * _
* 1 -1D
渡す わたす 渡す 動詞 * 子音動詞サ行 基本形 ga="exo1"/o="3"/ni="1"/type="pred"
。 。 * 特殊 句点 * * _
EOS
"""


def as_ipa(ntc):
    def line(found):
        text, reading, lemma, pos, subpos, conjugation, form, attributes = found[0].split(" ")
        return "\t".join(
            [text, reading, lemma, f"{pos}-{subpos}", conjugation, form, "O", attributes.replace("/", " ")]
        )

    return re.sub(r"(?m)^[^#*E].*", line, ntc)


def as_version_4(knp, *, relations=True):
    lines, counts = [], {}
    for line in knp.splitlines():
        columns = line.split(" ")
        if line[0] in "*+":
            counts[line[0]] = counts.get(line[0], -1) + 1
            line = f"{line[0]} {counts[line[0]]} {line[2:]}".replace(" id=", " tag=")
        elif line[0] == "#":
            counts = {}
        elif line != "EOS":
            line = " ".join([*columns[:2], "*" if columns[2] == columns[0] else columns[2], *columns[3:10:2]])
        if relations or line[0] != "+":
            lines.append(line)
    return "\n".join(lines) + "\n"


def save(folder, files, encoding="euc-jp"):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding)
    return str(folder)


@pytest.fixture
def ntc(tmp_path):
    issues = ["950101", "950111", "9508ED", "950112", "950113", "9509ED", "950114", "9510ED", "9512ED"]
    variants = {"knp": NTC, "ipa": as_ipa(NTC)}
    return save(tmp_path / "ntc", {f"dat/ntc/{v}/{i}-0000-1.ntc": text for v, text in variants.items() for i in issues})


@pytest.mark.parametrize("text", [NTC, as_ipa(NTC), NTC.replace("\n", "\r\n")], ids=["knp", "ipa", "CRLF"])
def test_an_ntc_article(text):
    text, annotation = read_ntc(text, "a.ntc")
    assert [(text[p.start : p.end], p.parent, p.is_verbal) for p in annotation.phrases] == [
        ("猫が", 2, False),
        ("犬に", 2, False),
        ("追跡された。", -1, True),
        ("猫", 4, False),
        ("小屋を", 5, False),
        ("渡す。", -1, True),
    ]
    assert set(annotation.slots) == {
        Slot(2, "ガ", (1,), (1,)),
        Slot(2, "ヲ", (0,), (0,)),
        Slot(5, "ガ", ("著者",), ("著者",)),
        Slot(5, "ヲ", (4,), (4,)),
        Slot(5, "ニ", (3,), (3, 0)),
    }
    assert [(b.head, b.role) for b in annotation.trees[0]] == [(2, "adverbial"), (2, "adverbial"), (-1, "")]


@pytest.mark.parametrize(
    ("old", "new", "line"), [("が が * 助詞 格助詞 * * _", "が 助詞", 4), ("* 1 2D", "* 1 7D", 5), (NTC, NTC[:-4], 19)]
)
def test_a_malformed_ntc_file_is_named_with_its_line(old, new, line):
    with pytest.raises(CorpusError, match=f"^a.ntc:{line}: "):
        read_ntc(NTC.replace(old, new), "a.ntc")


def test_ntc_has_the_standard_split_and_its_models_record_their_cases(root, ntc, tmp_path, nlp):
    convert(tmp_path, tmp_path / "corpus", ntc=ntc)
    assert [len(read_documents(tmp_path / "corpus/documents" / split)) for split in ("train", "dev", "test")] == [3] * 3
    train(training_config(root / "configs/pas.cfg", tmp_path / "corpus", steps=1), tmp_path)
    assert spacy.load(tmp_path / "model").get_pipe("ja_pas_context").cases == "active"
    assert nlp.get_pipe("ja_pas_context").cases == "surface"


def test_ntc_is_not_mixed_with_surface_cases(ntc, tmp_path):
    with pytest.raises(CorpusError, match="active voice"):
        convert(tmp_path, tmp_path, ntc=ntc, knp="own")


def test_a_folder_without_the_corpus(tmp_path):
    with pytest.raises(CorpusError, match=r"no 95\*.ntc file"):
        convert(tmp_path, tmp_path, ntc=str(tmp_path))


def test_kyoto_version_4_reads_as_todays_layout(knp):
    ((text, annotation),) = read_knp(knp, "a.knp")
    assert list(read_knp(as_version_4(knp), "a.KNP")) == [(text, annotation)]
    assert next(read_knp(as_version_4(knp, relations=False), "a.KNP"))[1].trees == annotation.trees


@pytest.mark.parametrize("version", ["4.0", "today"])
def test_kyoto_articles_of_syntax_alone_teach_no_arguments(knp, ntc, tmp_path, nlp, version):
    knp = knp.replace("memo-", "950101001-00")
    syntax = knp + knp.replace("花子", "太郎").replace("950101001", "950101002")
    if version == "4.0":
        layers, suffix, encoding = (
            {"syn": as_version_4(syntax, relations=False), "rel": as_version_4(knp)},
            "KNP",
            "euc-jp",
        )
    else:
        layers, suffix, encoding = {"syn": re.sub(" <rel.*", "", syntax), "rel": knp}, "knp", "utf-8"
    files = {
        f"dat/{layer}/{i}.{suffix}": text for layer, text in layers.items() for i in ("950101", "9509ED", "950117")
    }
    convert(tmp_path, tmp_path / "corpus", ntc=ntc)  # must leave nothing behind
    convert(tmp_path, tmp_path / "corpus", kyoto=save(tmp_path / "kyoto", files, encoding))
    folder = tmp_path / "corpus/documents/train"
    assert [(text[:2], len(gold.trees)) for text, gold in read_documents(folder)] == [("花子", 2), ("太郎", 2)]
    assert [example.text[:2] for example in DocumentReader(folder, 0, [])(nlp)] == ["花子"]


def test_annotation_in_format_1_still_opens(knp, nlp):
    ((text, annotation),) = read_knp(knp, "a.knp")
    doc = nlp.make_doc(text)
    doc.user_data["ja_pas_annotation"] = (1, annotation.phrases, annotation.slots, annotation.trees)
    assert Annotation.of(doc) == annotation._replace(relations=11)
