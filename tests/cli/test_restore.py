import json

import openpyxl
import pytest

STORY = "太郎はパンを買った。家で食べた。"
RESTORED = "太郎はパンを買った。太郎は家でパンを食べた。"


@pytest.mark.parametrize(
    ("name", "options", "template"),
    [
        ("a.txt", (), "  {}\r\n\r\n"),
        ("a.txt", ("--lines",), "\n{0}\r\n \r\n{0}\r家で食べた。"),
        ("a.jsonl", (), '{{"a":{{"text":"x"}}, "n": 1.10,"text" : "{}", "b": ["text", "\\"}}"]}}\r\n'),
        ("a.md", (), f"# {STORY}\n\n{{}}\n\n```\n{STORY}\n```\n\n> {STORY}\n"),
        ("a", ("--syntax", "markdown", "--jobs", "2"), f"- {{}}\n\n<!-- {STORY} -->\n"),
    ],
)
def test_all_else_stays_as_it_was(ja_pas, tmp_path, name, options, template):
    (tmp_path / name).write_bytes(template.format(STORY).encode("cp932"))
    assert ja_pas("restore", name, *options).stdout.decode() == template.format(RESTORED)


def test_escaped_json_stays_escaped(ja_pas):
    output = ja_pas("restore", "--field", "本文", stdin=json.dumps({"本文": STORY})).stdout.decode()
    assert output == json.dumps({"本文": RESTORED}) + "\n"


def test_a_table_keeps_its_columns_and_is_safe_for_excel(ja_pas, tmp_path):
    (tmp_path / "a.tsv").write_text(f"text\tn\n{STORY}\t-5\n\t=1+1\n", "utf-8")
    book = openpyxl.Workbook()
    for row in (["n", "text"], [7, STORY]):
        book.active.append(row)
    book.save(tmp_path / "b.xlsx")
    assert ja_pas("restore", "a.tsv").stdout.decode() == f"\ufefftext\tn\r\n{RESTORED}\t-5\r\n\t'=1+1\r\n"
    assert ja_pas("restore", "b.xlsx").stdout.decode() == f"\ufeffn,text\r\n7,{RESTORED}\r\n"


def test_damage_beside_the_text_is_reported(ja_pas, tmp_path):
    (tmp_path / "a.csv").write_bytes("text,n\n雨だ。,".encode() + b"\xff\n" + "雪だ。,1\n".encode())
    (tmp_path / "b.jsonl").write_bytes(b'{"text": "a", "n": "\xff"}\n')
    done = ja_pas("restore", ".", "--encoding", "utf-8", status=2)
    assert done.stdout.decode() == "\ufefftext,n\r\n雪だ。,1\r\n"
    assert [line.split(": ")[1] for line in done.stderr.decode().splitlines()] == ["a.csv:2", "b.jsonl:1"]


def test_min_score(ja_pas):
    assert ja_pas("restore", "--min-score", "1", stdin=STORY).stdout.decode() == STORY
