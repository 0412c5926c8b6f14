"""Settings, baselines, questions and reports."""

import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from spacy_ja_pas.cli import refine as command
from spacy_ja_pas.documents.findings import Suggestions
from spacy_ja_pas.text.edits import Edit

COMMAS = "この、機能は、管理者が、設定画面で、有効に、できます。"


@pytest.fixture
def made_up(monkeypatch):
    """A model for which 赤 and 青 are faults of two rules, and 緑 gets a hint."""

    def edits(text, word, rule):
        return [Edit(*found.span(), f"{word}、", "comma", 1, "{理由}[1](2)", rule) for found in re.finditer(word, text)]

    def answer(text):
        sure = edits(text, "赤", "long-run") + edits(text, "青", "clause-comma")
        return Suggestions(sorted(sure), edits(text, "緑", "usual-order"))

    monkeypatch.setattr(command, "read_with", lambda nlp, texts: map(answer, texts))


@pytest.fixture
def refine(ja_pas):
    return partial(ja_pas, "refine")


@pytest.fixture
def found(refine):
    def found(*arguments, status=1, **more):
        return json.loads(refine("--format", "json", *arguments, status=status, **more).stdout)

    return found


def write(files, encoding="utf-8"):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode(encoding))


def read(name):
    return Path(name).read_text("utf-8")


def test_each_file_has_the_nearest_settings(found, made_up):
    write(dict.fromkeys(["a.md", "b/c/d.md", "e/f.md"], "赤だ。青だ。"))
    write({"ja-pas.toml": 'ignore = ["long-run"]', "pyproject.toml": "[tool.ja-pas]", "e/pyproject.toml": "[broken"})
    write({"b/pyproject.toml": '[tool.ja-pas]\r\nignore = ["clause-comma"] # 節'}, "utf-8-sig")
    assert [(f["file"], f["text"]) for f in found(".")] == [("a.md", "青"), ("b/c/d.md", "赤"), ("e/f.md", "青")]


def test_settings_reach_the_model_and_options_outrank_them(refine):
    bad = "五十歳を今年は迎える。"
    write({"ja-pas.toml": 'mode = "rewrite"'})
    assert refine(stdin=bad).stdout.decode().startswith("今年は")
    assert refine("--mode", "commas", stdin=bad).stdout.decode() == bad
    write({"ja-pas.toml": f'terms = ["{COMMAS[:-1]}"]\nmin-score = 0.7'}, "cp932")
    assert refine(stdin=COMMAS).stdout.decode() == COMMAS
    write({"ja-pas.toml": ""})
    assert refine(stdin=COMMAS).stdout.decode() != COMMAS


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ("exlude = []", "unknown key 'exlude'; did you mean 'exclude'?"),
        ('ignore = ["commas"]', "ignore: unknown rule 'commas'; there are "),
        ('mode = "carefull"', "did you mean 'careful'?"),
        ('terms = "青空"', "terms: must be a list of strings"),
        ("min-score = true", "must be a number"),
        ("mode = careful", "line 1"),
        ('baseline = "none.json"', "make it with --update-baseline"),
    ],
)
def test_bad_settings_are_one_error_and_nothing_changes(refine, made_up, settings, message):
    write({"a.md": "赤だ。", "b/c.md": "赤だ。", "b/d.md": "赤だ。", "b/ja-pas.toml": settings})
    (line,) = refine("--fix", ".", status=2).stderr.decode().splitlines()
    assert message in line and read("a.md") == "赤だ。"


def test_an_excluded_file_is_left_even_when_it_is_named(refine, found, made_up):
    write(dict.fromkeys(["a.md", "vendor/b.md", "docs/old-c.md", "docs/old-kept.md", "docs/d.md"], "赤だ。"))
    write({"ja-pas.toml": 'exclude = ["vendor", "old-*", "!old-kept.md", "./a.md"]', "vendor/ja-pas.toml": "bad"})
    assert [f["file"] for f in found(".")] == ["docs/d.md", "docs/old-kept.md"]
    assert refine("--fix", "vendor/b.md", "vendor").stderr == b"No changes in 0 files; 1 file excluded.\n"
    assert refine("--stdin-filename", "vendor/new.md", stdin="赤だ。").stdout.decode() == "赤だ。"


def test_a_folder_search_leaves_out_what_git_does(found, made_up):
    names = ["a.md", "build/b.md", "docs/c.md", "docs/d.tmp.md", "docs/e.tmp.md", "docs/build/f.md", "docs/下書き.md"]
    write(dict.fromkeys([*names, "docs/top.md", "top.md", "own.md"], "赤だ。"))
    subprocess.run(["git", "init", "-q"], check=True)
    write({".gitignore": "build/\r\n*.tmp.md\n/top.md\n!docs/\n\\\n", "docs/.gitignore": "!e.tmp.md\n下書き.md"})
    write({".git/info/exclude": "own.md"})
    for folder in (".", "docs"):
        listing = ["git", "ls-files", "-z", "--others", "--exclude-standard", f"{folder}/*.md"]
        assert "".join(f"{f['file']}\0" for f in found(folder)) == subprocess.check_output(listing, encoding="utf-8")
    assert [f["file"] for f in found("build", "top.md")] == ["build/b.md", "top.md"]


def test_a_baseline_excuses_old_findings_wherever_they_move(refine, found, made_up, monkeypatch):
    write({"docs/a.md": "旗は赤だ。\n\n空は青だ。\n"})
    assert refine("--baseline", "b.json", "--update-baseline", "docs").stderr == b"b.json now has 2 findings.\n"
    write({"docs/a.md": "# 題\r\n\r\n- 今日の空は青だ。\r\n- 実は赤だ。\r\n- 旗は赤だ。\r\n"})
    monkeypatch.chdir("docs")
    assert [(f["line"], f["text"]) for f in found("--baseline", "../b.json", ".")] == [(4, "赤")]
    refine("--fix", "--baseline", "../b.json", ".")
    assert re.findall(".{3}、", read("a.md")) == ["実は赤、"]


def test_updating_a_baseline_for_some_files_keeps_the_others(refine, made_up):
    write({"ja-pas.toml": 'baseline = "b.json"', **dict.fromkeys(["a.md", "b.md", "c.md"], "赤だ。")})
    refine("--update-baseline", ".")
    assert refine("--check", ".").stderr == b"No suggestions in 3 files; 3 ignored, dismissed or in the baseline.\n"
    write({"a.md": "雨だ。"})
    Path("c.md").unlink()
    refine("--update-baseline", "a.md")
    entry = {"text": "赤", "replacement": "赤、", "context": "赤だ"}
    assert json.loads(read("b.json")) == {"version": 1, "files": {"b.md": [entry]}}


@pytest.mark.parametrize(("content", "message"), [('{"version": 2}', b"version 2"), ("# 題", b"not a baseline")])
def test_what_is_no_baseline_is_not_overwritten(refine, content, message):
    write({"b.json": content})
    assert message in refine("--baseline", "b.json", "--update-baseline", status=2).stderr
    assert read("b.json") == content


def test_a_file_with_a_misspelt_directive_is_reported_and_not_changed(refine, found, made_up):
    write({"a.md": (text := "雨だ。\n\n<!-- ja-pas: of -->\n赤だ。"), "b.md": "赤だ。"})
    assert refine("--fix", ".", status=2).stderr.startswith(b"ja-pas: a.md:3: unknown directive")
    assert (read("a.md"), read("b.md")) == (text, "赤、だ。")
    assert len(found("a.md", status=2)) == 1


def test_hints_are_shown_when_asked_for_and_never_fail(refine, found, made_up):
    assert found(stdin="緑だ。", status=0) == []
    done = refine("--hints", stdin="緑だ。")
    assert done.stdout.startswith(b"<stdin>:1:1: hint: ") and done.stderr == b"No suggestions in 1 file; 1 hint.\n"
    assert [f["hint"] for f in found("--hints", stdin="緑だ。赤だ。")] == [True, False]
    refine("--hints", "--fix", "a.md", status=2)


def test_standard_input_can_stand_for_a_file(refine, found, made_up):
    write({"docs/ja-pas.toml": 'ignore = ["long-run"]'})
    (finding,) = found("--stdin-filename", "docs/a.txt", stdin="    赤だ。青だ。")
    assert (finding["file"], finding["text"]) == ("docs/a.txt", "青")
    assert refine("--diff", "--stdin-filename", "docs/a.txt", stdin="青だ。").stdout.startswith(b"--- a/docs/a.txt\n")


def test_interactive_applies_what_is_accepted(refine, made_up):
    write({"a.md": "赤だ。赤だ。\r\n\r\n青だ。緑だ。\r\n", "b.md": "赤だ。緑だ。青だ。"}, "cp932")
    write({"c.md": "赤だ。青だ。", "d.md": "赤だ。"})
    done = refine("--interactive", "--hints", ".", stdin="n\nwhat\nｙ\nd\ny\na\ny\nq\ny\n")
    assert "- 赤だ。赤だ。\n+ 赤だ。赤、だ。\n" in done.stderr.decode()
    comment = "<!-- ja-pas: ignore clause-comma 「青」 -->"
    assert Path("a.md").read_bytes().decode("cp932") == f"赤だ。赤、だ。\r\n\r\n{comment}\r\n青だ。緑、だ。\r\n"
    assert Path("b.md").read_text("cp932") == "赤、だ。緑だ。青、だ。"
    assert (read("c.md"), read("d.md")) == ("赤、だ。青だ。", "赤だ。")
    refine("--interactive", "d.md")
    assert read("d.md") == "赤だ。"


def test_a_dismissal_is_not_counted_as_a_change(refine, made_up):
    write({"a.md": "赤だ。青だ。", "b.md": "赤だ。"})
    lines = refine("--interactive", ".", stdin="y\nd\nd\n").stderr.decode().splitlines()
    assert {"a.md: 1 changed, 1 dismissed", "b.md: 1 dismissed"} <= set(lines)
    assert lines[-1] == "1 change in 1 of 2 files; 2 ignored, dismissed or in the baseline."


def test_sarif(refine, made_up):
    write({"手 #1.md": "# 題\n\n𠮷は赤だ。"})
    (run,) = json.loads(refine("--format", "sarif", ".", "missing.md", status=2).stdout)["runs"]
    (result,) = run["results"]
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert result["message"]["text"].endswith(r"{{理由}}\[1\](2)")
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"] == {"uri": "%E6%89%8B%20%231.md"}
    assert [place["region"][key] for key in ("startLine", "startColumn", "endColumn")] == [3, 3, 4]
    assert run["columnKind"] == "unicodeCodePoints" and not run["invocations"][0]["executionSuccessful"]


def test_colour_only_on_a_terminal(refine, made_up, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    check = partial(refine, "--check", stdin="赤だ。", status=1)
    plain = check()
    assert plain.stderr == b"1 suggestion in 1 of 1 file.\n"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert (coloured := check().stdout) != plain.stdout == re.sub(rb"\x1b\[\d+m", b"", coloured)
    monkeypatch.setenv("NO_COLOR", "1")
    assert check().stdout == plain.stdout
