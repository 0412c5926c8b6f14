import json
import stat
import subprocess
from functools import partial

import pytest
from markdown_it import MarkdownIt


@pytest.fixture
def fixed(pipeline, hard):
    text = pipeline("ja_reorder_comma", mode="rewrite")(hard)._.refined_text
    assert text != hard
    return text


@pytest.fixture
def refine(ja_pas):
    return partial(ja_pas, "refine", "--mode", "rewrite")


def test_prints_the_refined_text(refine, hard, fixed):
    assert refine(stdin=f"雨だ。\r\n{hard}").stdout.decode() == f"雨だ。\r\n{fixed}"


def test_check_formats(refine, tmp_path, hard):
    (tmp_path / "a,b.md").write_text(f"# 題\n\n- 雨だ。{hard}\n", "utf-8-sig")
    text = refine("--check", ".", status=1).stdout.decode()
    assert text.startswith("a,b.md:3:6: reorder: 自動的に") and "「自動的に」" in text
    (found,) = json.loads(refine("--check", "--format", "json", "a,b.md", status=1).stdout)
    assert (found["line"], found["column"], found["kind"]) == (3, 6, "reorder")
    github = refine("--check", "--format", "github", "a,b.md", status=1).stdout.decode()
    assert github.startswith("::warning file=a%2Cb.md,line=3,col=6,") and github.count("\n") == 1


def test_check_passes_good_text_and_an_error_outranks_a_finding(refine, hard):
    assert refine("--check", stdin="雨が降った。").stdout == b""
    assert b"missing.md" in refine("--check", "missing.md", "-", stdin=hard, status=2).stderr


def test_git_applies_the_diff(refine, tmp_path, hard, fixed):
    files = {
        "docs/a b.md": ("{0}\n" + "\n雨だ。\n" * 9 + "\n{0}\n\n{0}", "utf-8"),
        "docs/手引き.txt": ("雨だ。\r\n{0}\r\n", "cp932"),
        "docs/bom.md": ("{0}\n", "utf-8-sig"),
    }
    (tmp_path / "docs").mkdir()
    for name, (template, encoding) in files.items():
        (tmp_path / name).write_bytes(template.format(hard).encode(encoding))
    subprocess.run(["git", "apply"], input=refine("--diff", "docs").stdout, cwd=tmp_path, check=True)
    for name, (template, encoding) in files.items():
        assert (tmp_path / name).read_bytes() == template.format(fixed).encode(encoding)


@pytest.mark.parametrize("names", [["link.md", "../x.md"], ["../x.md"], ["link.md"]])
def test_a_diff_names_the_real_file_from_a_folder_that_holds_it(refine, tmp_path, monkeypatch, hard, fixed, names):
    (tmp_path / "x.md").write_text(f"{hard}\n", "utf-8")
    (tmp_path / "in").mkdir()
    (tmp_path / "in/link.md").symlink_to("../x.md")
    monkeypatch.chdir(tmp_path / "in")
    done = refine("--diff", *names)
    assert done.stderr.decode().endswith(f"apply this patch in {tmp_path.resolve()}\n")
    subprocess.run(["git", "apply"], input=done.stdout, cwd=tmp_path, check=True)
    assert (tmp_path / "x.md").read_text("utf-8") == f"{fixed}\n"


def test_another_format_is_refused_unless_its_syntax_is_given(refine, tmp_path, hard, fixed):
    for name in ("a.rst", "b.MDX"):
        (tmp_path / name).write_text(hard, "utf-8")
    refusal, *_ = refine("--fix", "a.rst", "b.MDX", status=2).stderr.decode().splitlines()
    assert refusal.startswith("ja-pas: a.rst: ") and "--syntax" in refusal
    assert [(tmp_path / name).read_text("utf-8") for name in ("a.rst", "b.MDX")] == [hard, fixed]
    assert refine("--syntax", "text", "a.rst").stdout.decode() == fixed


def test_fix_keeps_encoding_bom_permissions_and_links(refine, tmp_path, hard, fixed):
    # CP932 has two codes for ≒; this is the one that Python does not write.
    files = {
        "utf-8": b"\xef\xbb\xbf",
        "utf-16-be": b"\xfe\xff",
        "utf-16-le": b"\xff\xfe",
        "cp932": b"\x87\x90\n\n",
        "euc-jp": b"",
    }
    for encoding, opening in files.items():
        (tmp_path / f"{encoding}.txt").write_bytes(opening + f"{hard}\r\n".encode(encoding))
        (tmp_path / f"{encoding}.txt").chmod(0o640)
    (tmp_path / "link.txt").symlink_to("utf-8.txt")
    refine("--fix", "link.txt", ".")
    for encoding, opening in files.items():
        assert (tmp_path / f"{encoding}.txt").read_bytes() == opening + f"{fixed}\r\n".encode(encoding)
        assert stat.S_IMODE((tmp_path / f"{encoding}.txt").stat().st_mode) == 0o640
    assert (tmp_path / "link.txt").is_symlink() and len(list(tmp_path.iterdir())) == len(files) + 1


PAGE = """---
title: {hard}
---

# {hard}

{hard}
===

{prose}

> {hard}
> - {hard}

| {hard} |
|---|
| {hard} |

```
{hard}
<!-- ja-pas: off -->
```

    {hard}

<div>
{hard}
</div>

- {prose}
  1. {prose}

     {prose}

[{hard}](http://example.com/{hard} "{hard}") `{hard}` **{hard}** <b>{hard}</b> ![{hard}](a.png)

<!-- ja-pas: off -->
{hard}

<!-- ja-pas: on -->

雨だ。<!-- ja-pas: off -->{hard}<!-- ja-pas: on -->

[label]: http://example.com/ "{hard}"
{prose}"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_prose_changes(refine, hard, fixed, line_end):
    page = PAGE.replace("\n", line_end)
    output = refine(stdin=page.format(hard=hard, prose=hard)).stdout.decode()
    assert output == page.format(hard=hard, prose=fixed)


def test_markup_moves_whole(refine, hard, fixed):
    def marked(text):
        return text.replace("資料", "[資料](a.md)").replace("部長", "**部長**")

    assert refine(stdin=marked(hard)).stdout.decode() == marked(fixed)


def test_plain_text_has_no_markup_but_obeys_comments(refine, tmp_path, hard, fixed):
    (tmp_path / "a.txt").write_text(f"    {hard}\n<!-- ja-pas: off -->\n{hard}\n", "utf-8")
    assert refine("a.txt").stdout.decode() == f"    {fixed}\n<!-- ja-pas: off -->\n{hard}\n"


def test_rewriting_a_tree_keeps_the_rendered_structure(refine, tmp_path, hard):
    marks = [
        "**{}**",
        "*{}*",
        "[{}](a.md)",
        "[{}][label]",
        "`{}`",
        "~~{}~~",
        "<kbd>{}</kbd>",
        "{}\\*",
        "{}&amp;",
        "{}  \n",
        "**「{}」**",
        "_{}_",
    ]
    words = ["すぐに", "先週", "会議で", "部長", "配った", "資料を"]
    paragraphs = [hard.replace(word, mark.format(word)) for word in words for mark in marks]
    paragraphs += [
        "すぐに#1の部長が先週配った資料を読む。",
        "すぐに1.部長が先週配った資料を読む。",
        "すぐに(先週)部長が配った[資料]を読む。",
    ]
    pages = {
        "a.md": "\n\n".join(paragraphs),
        "b/c.md": "\n".join(f"- {p}" for p in paragraphs),
        "d.md": PAGE.format(hard=hard, prose=hard),
    }
    (tmp_path / "b").mkdir()
    for name, page in pages.items():
        (tmp_path / name).write_text(page + "\n\n[label]: b.md\n", "utf-8")

    def structure(name):
        tokens = MarkdownIt().enable(["table", "strikethrough"]).parse((tmp_path / name).read_text("utf-8"))
        return [
            (t.type, t.map, sorted((c.type, c.content, str(c.attrs)) for c in t.children or () if c.type != "text"))
            for t in tokens
        ]

    before = {name: structure(name) for name in pages}
    refine("--fix", ".")
    assert {name: structure(name) for name in pages} == before
    assert sum(paragraph not in (tmp_path / "a.md").read_text("utf-8") for paragraph in paragraphs) > 30
