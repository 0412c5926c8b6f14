import ast
import re
from functools import partial

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

from spacy_ja_pas.documents.findings import Suggestions, standing
from spacy_ja_pas.documents.refining import read_page, suggestions_for, units_of
from spacy_ja_pas.reorder.rules.names import RULES
from spacy_ja_pas.text.edits import Edit, replaced

IGNORE = "<!-- ja-pas: ignore -->"


def answer(text):
    """A made-up model: 赤 and 青 are faults of two rules, and 緑 gets a hint."""

    def edits(word, rule):
        return [Edit(*found.span(), f"{word}、", "comma", 1, "", rule) for found in re.finditer(word, text)]

    return Suggestions(sorted(edits("赤", "long-run") + edits("青", "clause-comma")), edits("緑", "usual-order"))


def checked(source, name="a.md"):
    page = read_page(source, "text" if name.endswith(".txt") else "markdown", name)
    return page, standing(page, suggestions_for(page, units_of(page), partial(map, answer)), (), None)


def left(source, name="a.md"):
    return "".join(source[edit.start] for edit, _ in checked(source, name)[1].in_order())


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (f"赤だ。\n\n{IGNORE}\n青だ。赤だ。\n\n赤だ。", "赤赤赤"),
        (f"{IGNORE}\r\n\r\n{IGNORE}\r\n\r\n赤だ。青だ。赤だ。", "赤"),
        (f"赤だ。{IGNORE}青だ。", "赤"),
        (f"{IGNORE}\n雨だ。\n\n赤だ。", "赤"),
        (f"{IGNORE}\n緑だ。赤だ。", "緑"),
        (f"{IGNORE}\n緑だ。", ""),
        ("<!--ja-pas ignore clause-comma-->\n赤だ。青だ。", "赤"),
        ("<!-- ja-pas: ignore usual-order, clause-comma -->\n赤だ。緑だ。", "赤"),
        ("<!-- ja-pas: ignore 「青」 -->\n赤だ。青だ。", "赤"),
        ("{/* ja-pas: ignore */}\n赤だ。青だ。", "青"),
        (f"`{IGNORE}`と書く。赤だ。", "赤"),
    ],
)
def test_a_comment_dismisses_one_finding_in_the_next_paragraph(source, expected, name):
    assert left(source, name) == expected


@pytest.mark.parametrize(
    ("comment", "message"),
    [
        ("ja-pas: of", "unknown directive 'ja-pas: of'"),
        ("ja-pas: ingore long-run", "unknown directive"),
        ("ja-pas disable", "unknown directive"),
        ("ja-pas-disable-next-line", "unknown directive"),
        ("ja_pas: off", "unknown directive"),
        ("JA-PAS：off", "unknown directive"),
        ("ja-pas: ignore long-ran", "unknown rule 'long-ran'; did you mean 'long-run'?"),
    ],
)
def test_a_misspelt_directive_is_a_mistake(comment, message):
    source = f"雨だ。\n\n<!-- {comment} -->\n\n```\n<!-- {comment} -->\n```"
    (mistake,) = checked(source)[0].directives.mistakes
    assert source[mistake.start : mistake.end] == f"<!-- {comment} -->" and mistake.message.startswith(message)


def test_a_remark_about_the_tool_is_no_directive():
    assert checked("<!-- ja-pas で検査する -->\n<!-- ja-pas checks this file -->")[0].directives.mistakes == []


@pytest.mark.parametrize("name", ["a.md", "a.txt", "a.mdx"])
@pytest.mark.parametrize(
    "block",
    [
        "# 題\n@",
        "雨だ。  \n@",
        "- 雨だ。\n  10. @\n- 風だ。",
        "- [ ] @",
        "> [!NOTE]\n> @",
        '!!! note "題"\n    @',
        "注[^long-label]\n\n[^long-label]: @",
    ],
)
def test_the_comment_that_is_offered_dismisses_just_its_finding_and_renders_as_nothing(block, name):
    def rendered(text):
        html = MarkdownIt().use(admon_plugin).use(footnote_plugin).use(tasklists_plugin).render(text)
        return re.sub(r"<!--.*?-->|\s", "", html).replace("[!NOTE]</p><p>", "[!NOTE]")

    source = block.replace("@", "赤い**旗**だ。青だ。緑だ。").replace("  10.", "\n  10.")
    page, found = checked(source, name)
    for edit, _ in found.in_order():
        commented = replaced(source, [page.dismissing(edit)])
        assert left(commented, name) == "赤青緑".replace(source[edit.start], "")
        assert ("{/*" in commented) == (name == "a.mdx")
        assert name != "a.md" or rendered(commented) == rendered(source)


@pytest.mark.parametrize("name", ["a.md", "a.txt"])
@pytest.mark.parametrize(
    "source",
    ["旗は赤だ。空も赤だ。", "旗は赤だ。旗は赤だ。旗は赤だ。", "旗は赤だ。\n「空」は赤だ。", "赤い旗だ。\n赤い空だ。"],
)
def test_the_comment_that_is_offered_tells_findings_in_the_same_words_apart(source, name):
    page, found = checked(source, name)
    for edit in found.sure:
        commented = replaced(source, [page.dismissing(edit)])
        from_end = [len(commented) - other.start for other in checked(commented, name)[1].sure]
        assert len(from_end) == len(found.sure) - 1 and len(source) - edit.start not in from_end


def test_every_rule_can_be_named(root):
    files = [file for file in (root / "spacy_ja_pas/reorder").rglob("*.py") if file.name != "names.py"]
    nodes = (node for file in files for node in ast.walk(ast.parse(file.read_text("utf-8"))))
    strings = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    assert {string for string in strings if re.fullmatch("[a-z]+(-[a-z]+)+", string)} == set(RULES)
