import csv
import io
import json
import re

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_ja_pas.documents.delimited import read_delimited
from spacy_ja_pas.documents.records import Layout, Record, read_records


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The records of a file with this content, and the problems."""
    monkeypatch.chdir(tmp_path)

    def read(name, content, **layout):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        problems = []
        return list(read_records([name], Layout(**layout), problems.append)), problems

    return read


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.active.title = "空"
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "texts"),
    [
        ("a.csv", 'id,店,"購入日\n(西暦)",text,備考,メモ\n1,駅前の店が閉まる。,2024,雨が降る。,,\n', ["雨が降る。"]),
        ("a.csv", '"題\ntext",\n\nid,ＴＥＸＴ\n1,雨\n', ["雨"]),
        ("a.csv", "text\nid,text\n1,雨\nid,text\n2,風\n", ["雨", "風"]),
        ("a.csv", "id,text\n1,  パンを買った。\n", ["  パンを買った。"]),
        ("a.csv", '"id", "text"\n1, "雨, 風"\n', ["雨, 風"]),
        ("a.csv", 'id,text\n1,"最高\n2,"雨,風"\n', ['"最高', "雨,風"]),
        ("a.csv", 'id,text\n1,"雨\n2,風"\n', ["雨\n2,風"]),
        ("a.tsv", 'id\ttext\n1\t"最高"と彼は言った。\n', ['"最高"と彼は言った。']),
        ("a.tsv", 'id\ttext\n1\t"最高\n2\t雨\n', ['"最高', "雨"]),
        ("a.tsv", 'id\ttext\n1\t"最高\n2\t雨\n3\t幅は5"\n', ['"最高', "雨", '幅は5"']),
        ("a.tsv", 'id\ttext\r\n1\t"""雨""だ。\n風だ。"\r\n', ['"雨"だ。\n風だ。']),
        ("a.tsv", "text\n1,000円だ。\n", ["1,000円だ。"]),
    ],
)
def test_a_cell_is_read_as_it_is(read, name, content, texts):
    records, problems = read(name, content)
    assert [record.text for record in records] == texts and not problems


@given(st.lists(st.text('雨 ",;\n', max_size=6), max_size=5), st.sampled_from(",\t;|"))
def test_what_a_spreadsheet_writes_comes_back(texts, delimiter):
    rows = [[str(number), text, "備\n考"] for number, text in enumerate(texts)]
    csv.writer(file := io.StringIO(newline=""), delimiter=delimiter).writerows(
        [["題"], ["番\n号", "text", "注"], *rows]
    )
    file.seek(0)
    assert [row.cells for row in read_delimited(file, "text", "a", pytest.fail).rows] == rows


def test_a_bad_row_is_placed_and_costs_no_other(read):
    content = 'id,text\n1,"雨\nだ。"\n2,猫が寝'.encode()[:-1] + '\n3,"彼は"最高"と言った"\n4,犬が走った。\n'.encode()
    records, problems = read("a.csv", content)
    assert [record.id for record in records] == ["1", "4"]
    assert problems[0].startswith("a.csv:4: holds bytes") and problems[1].startswith("a.csv:5: bad quoting")


@pytest.mark.parametrize("codec", ["cp932", "euc_jp"])
def test_damage_never_makes_another_encoding_garble_the_rest(read, codec):
    records, problems = read("a.txt", "雨だ。\n猫".encode(codec)[:-1] + "\nかぜだ。\n".encode(codec), lines=True)
    assert not records and all("--encoding" in problem for problem in problems) and problems


def test_a_character_that_the_sample_cuts(read):
    records, problems = read("a.txt", "雨" * 100_000)
    assert records == [Record("a.txt", "雨" * 100_000)] and not problems


@pytest.mark.parametrize(
    ("written", "expected"), [("1e400", "1e400"), ("1.10", "1.10"), ("1.5", 1.5), ("[NaN]", ["NaN"])]
)
def test_an_id_is_never_changed_or_made_invalid_json(read, written, expected):
    (record,), _ = read("a.jsonl", f'{{"id": {written}, "text": "雨"}}')
    assert json.loads(json.dumps(record.id, allow_nan=False)) == expected


def test_a_workbook(read):
    rows = [[], [None, "感想の一覧"], [None, "ID", "本\n文"], [None, 7, " 雨だ。\n風だ。"], [], [None, None, "猫だ。"]]
    content = workbook(表紙=[["調査"]], 回答=rows, 控え=rows, hidden=["控え"])
    assert read("a.xlsx", content, column="本文") == (
        [Record("7", " 雨だ。\n風だ。"), Record("a.xlsx:6", "猫だ。")],
        [],
    )


def test_of_two_sheets_one_must_be_named(read):
    content = workbook(春=[["text"], ["花だ。"]], 冬=[["text"], ["雪だ。"]])
    assert read("a.xlsx", content, sheet="冬") == ([Record("a.xlsx:2", "雪だ。")], [])
    for layout, message in [
        ({}, "春, 冬 .*--sheet"),
        ({"sheet": "夏"}, "among 空, 春, 冬"),
        ({"column": "本文"}, "text"),
    ]:
        records, (problem,) = read("a.xlsx", content, **layout)
        assert not records and re.search(message, problem)


def test_a_damaged_workbook(read):
    records, (problem,) = read("a.xlsx", workbook(春=[["text"]])[:500])
    assert not records and problem.startswith("a.xlsx: cannot be read as a workbook")
