import csv
import io
import json
import re
import subprocess
import sys

import openpyxl
import pytest
import rhoknp
from wcwidth import wcswidth

from spacy_ja_pas import process
from spacy_ja_pas.cli import running

STORY = "太郎はパンを買った。家で食べた。"


def documents(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_help_does_not_import_torch():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "spacy_ja_pas", "--help"], capture_output=True)
    assert b"analyze" in done.stdout and b"torch" not in done.stderr


def test_table_is_aligned_and_cannot_steer_the_terminal(ja_pas):
    output = ja_pas("analyze", "--field", "text", stdin=json.dumps({"id": "\x1b[2J", "text": STORY})).stdout.decode()
    title, *rows = output.splitlines()
    assert title == r"# \x1b[2J" and "inter_zero" in output
    assert len({wcswidth(re.split(r"score|\d\.\d\d", row)[0]) for row in rows}) == 1


def test_encodings_give_the_same_result(ja_pas, tmp_path):
    encodings = ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc-jp"]
    (tmp_path / "in").mkdir()
    for encoding in encodings:
        (tmp_path / "in" / f"{encoding}.txt").write_text(STORY, encoding)
    (tmp_path / "in" / "big-endian.txt").write_text("\ufeff" + STORY, "utf-16-be")
    (tmp_path / "in" / "picture.png").write_bytes(b"\x89PNG")
    found = documents(ja_pas("analyze", "in", "--format", "jsonl"))
    assert len(found) == 6 and found[0]["frames"]
    assert all((document["text"], document["frames"]) == (STORY, found[0]["frames"]) for document in found)


def test_encoding_option(ja_pas):
    done = ja_pas("analyze", "--format", "jsonl", "--encoding", "iso-2022-jp", stdin=STORY.encode("iso-2022-jp"))
    assert documents(done)[0]["text"] == STORY


def test_bad_files_get_one_line_each_and_the_rest_are_read(ja_pas, tmp_path):
    (tmp_path / "zeros.txt").write_bytes(bytes(500))
    (tmp_path / "noise.txt").write_bytes(bytes(range(256)) * 4)
    (tmp_path / "good.txt").write_text(STORY, "utf-8")
    done = ja_pas("analyze", "missing.txt", "zeros.txt", "noise.txt", "good.txt", "--format", "jsonl", status=2)
    assert [line.split(": ")[1] for line in done.stderr.decode().splitlines()] == [
        "missing.txt",
        "zeros.txt",
        "noise.txt",
    ]
    assert [document["id"] for document in documents(done)] == ["good.txt"]


def test_bad_records_are_reported_with_their_place(ja_pas, tmp_path):
    lines = ['{"key": 7, "body": "雨が降る。"}', "{oops", "", '{"key": 8}', '{"key": 9, "body": null}', "[]"]
    lines += [r'{"key": 1, "body": "\ud800"}', '{"key": "b", "body": ""}']
    (tmp_path / "a.jsonl").write_text("\r\n".join(lines), "utf-8-sig")
    done = ja_pas("analyze", "a.jsonl", "--field", "body", "--id", "key", "--format", "jsonl", status=2)
    assert [document["id"] for document in documents(done)] == [7, "b"]
    assert [line.split(": ")[1] for line in done.stderr.decode().splitlines()] == [
        f"a.jsonl:{n}" for n in (2, 4, 5, 6, 7)
    ]


def test_csv_as_spreadsheets_save_it(ja_pas, tmp_path):
    (tmp_path / "plain.csv").write_text('id,本文\n007,"猫が寝た。\n犬が走った。"\n', "utf-8")
    (tmp_path / "excel.csv").write_text(
        '感想の一覧\r\n\r\nID;本文 \r\n007;"猫が寝た。\n犬が走った。"\r\n;\r\n', "cp932", newline=""
    )
    (tmp_path / "ragged.csv").write_text("id,本文\n1\n2,猫,犬\n3,雨だ。\n", "utf-8")
    (tmp_path / "other.csv").write_text("id,text\n1,雨だ。\n", "utf-8")
    done = ja_pas("analyze", ".", "--column", "本文", "--format", "jsonl", status=2)
    excel, plain, ragged = documents(done)
    assert excel == plain and plain["id"] == "007" and ragged["id"] == "3"
    assert [line.split(": ")[1] for line in done.stderr.decode().splitlines()] == [
        "other.csv",
        "ragged.csv:2",
        "ragged.csv:3",
    ]


def test_sheet_option(ja_pas, tmp_path):
    book = openpyxl.Workbook()
    for title in ("春", "冬"):
        sheet = book.create_sheet(title)
        sheet["A1"], sheet["A2"] = "本文", f"{title}が来た。"
    book.save(tmp_path / "a.xlsx")
    (tmp_path / "~$a.xlsx").write_bytes(b"Excel's lock")
    (document,) = documents(ja_pas("analyze", ".", "--sheet", "冬", "--column", "本文", "--format", "jsonl"))
    assert (document["id"], document["text"]) == ("a.xlsx:2", "冬が来た。")


@pytest.mark.parametrize(("option", "setting"), [((), None), (("--speakers",), True)])
def test_speakers_overrides_the_pipeline_only_when_given(ja_pas, nlp, monkeypatch, option, setting):
    asked = {}
    monkeypatch.setattr(running, "load_pipeline", lambda _, components: asked.update(components) or nlp)
    ja_pas("analyze", *option, stdin=STORY)
    assert asked["ja_pas_context"]["speakers"] is setting


def test_events_has_a_row_for_each_frame_with_names_by_active_case(ja_pas):
    text = "この寺は住民によって再建された。母は金曜までに卵と牛乳を買わなければならない。雨は降らなかった。"
    output = ja_pas("analyze", "--format", "events", "--field", "text", stdin=json.dumps({"id": "=1", "text": text}))
    assert output.stdout.startswith(b"\xef\xbb\xbf")
    built, buy, rain = csv.DictReader(io.StringIO(output.stdout.decode("utf-8-sig")))
    assert [built[key] for key in ("id", "norm", "ガ", "ヲ", "ニヨッテ")] == ["'=1", "再建する", "住民", "寺", ""]
    assert [buy[key] for key in ("ガ", "ヲ", "deadline", "modality")] == ["母", "卵、牛乳", "金曜", "obligation"]
    assert [rain[key] for key in ("sentence", "negated", "tense")] == ["雨は降らなかった。", "True", "past"]


def test_jsonl_of_a_long_text_has_the_entities_and_bridges_of_the_whole(ja_pas, nlp, monkeypatch):
    monkeypatch.setattr("spacy_ja_pas.cli.formats.jsonl._CHUNK", 100)  # so that they wait on disk
    monkeypatch.setattr("spacy_ja_pas.text.cuts._MOST_CHARACTERS", 200)
    text = "青葉電機は工場の屋根を直した。同社は来月から生産を始める。" * 30
    (document,), doc = documents(ja_pas("analyze", "--format", "jsonl", stdin=text)), process(nlp, text)
    assert document["entities"] == [entity.to_dict() for entity in doc._.entities] != []
    assert [b["span"] for b in document["bridging"]] == [b.to_dict()["span"] for b in doc._.bridging] != []


def test_csv_output_is_safe_for_excel(ja_pas):
    lines = "".join(json.dumps({"id": key, "text": STORY}) + "\n" for key in ("=1+1", "@SUM(A1)", " -2", 'a,"b"'))
    output = ja_pas("analyze", "--field", "text", "--format", "csv", stdin=lines).stdout
    assert output.startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO(output.decode("utf-8-sig"))))
    assert {row["id"] for row in rows} == {"'=1+1", "'@SUM(A1)", "' -2", 'a,"b"'} and len(rows) == 4 * 5
    assert all(STORY[int(row["argument_start"]) : int(row["argument_end"])] == row["argument"] for row in rows)


def test_rhoknp_reads_back_the_same_relations(ja_pas, nlp):
    text = STORY + '母は卵と牛乳を買った。\n\n# * + @ EOS "a" <b> を\t見ました。データ分析を行う。'
    document = rhoknp.Document.from_knp(ja_pas("analyze", "--format", "knp", stdin=text).stdout.decode())
    theirs = [
        (phrase.text, case, str(getattr(argument, "base_phrase", argument)))
        for phrase in document.base_phrases
        for case, arguments in phrase.pas.get_all_arguments(relax=False).items()
        for argument in arguments
        if case != "ノ"
    ]
    ours = [(f.head.text, a.case, a.exophor or a.head.text) for f in nlp(text)._.pas for a in f.arguments]
    assert len(ours) == len(theirs) > 8
    for (head, case, argument), (phrase, their_case, target) in zip(ours, theirs, strict=True):
        assert head in phrase and case == their_case and (argument in target or not argument.isalnum())


def test_html_is_one_page(ja_pas):
    page = ja_pas("analyze", "--format", "html", "--field", "text", stdin='{"id": "<i>", "text": "猫が寝た。"}\n' * 2)
    assert page.stdout.count(b"<html") == 1 and page.stdout.count(b"<h2>&lt;i&gt;</h2>") == 2


def test_jobs_keep_the_order_and_the_results(ja_pas):
    lines = "".join(f"{number}番の客は{STORY}\n" for number in range(1500))
    one, two = (ja_pas("analyze", "--lines", "--format", "jsonl", "--jobs", jobs, stdin=lines) for jobs in "12")
    assert [d["id"] for d in documents(two)] == [f"<stdin>:{number}" for number in range(1, 1501)]
    assert [[a["text"] for f in d["frames"] for a in f["arguments"]] for d in documents(one)] == [
        [a["text"] for f in d["frames"] for a in f["arguments"]] for d in documents(two)
    ]


def test_offsets_in_a_text_past_sudachis_limit(ja_pas):
    text = "猫が魚を食べ、" * 290 + "寝た。\0😀" + STORY * 1100
    (document,) = documents(ja_pas("analyze", "--format", "jsonl", stdin=text))
    assert document["text"] == text and len(document["frames"]) >= 290 + 2200
    located = [
        item for f in document["frames"] for item in (f["predicate"], *f["arguments"]) if item["start"] is not None
    ]
    assert all(text[item["start"] : item["end"]] == item["text"] for item in located)


def test_odd_texts_come_back_whole(ja_pas):
    texts = [
        "",
        " \t",
        "English only.",
        "(´・ω・`)😀",
        "@猫が寝た;",
        "「猫が寝た",
        "ﾈｺが､寝た｡",
        "葛\U000e0100城で寝た",
        "a\0b\u2028c",
    ]
    lines = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    assert [
        d["text"] for d in documents(ja_pas("analyze", "--field", "text", "--format", "jsonl", stdin=lines))
    ] == texts


@pytest.mark.parametrize("option", [("--jobs", "0"), ("--encoding", "nope"), ("--min-score", "7"), ("--model", "nope")])
def test_bad_options(ja_pas, option):
    message = ja_pas("analyze", *option, stdin=STORY, status=2).stderr.decode().splitlines()[-1]
    assert option[0] in message or f"{option[1]}: cannot load" in message
