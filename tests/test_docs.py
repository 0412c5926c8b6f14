"""The docs' examples are tests: `pycon` blocks as doctests, `console` blocks as commands with their output."""

import doctest
import os
import re
import subprocess
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
SCORE = re.compile(r"\b[01]\.\d+")
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def pages_with(language):
    found = {page.name: re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL) for page in PAGES}
    return [pytest.param("\n".join(blocks), id=name) for name, blocks in found.items() if blocks]


@pytest.mark.parametrize("examples", pages_with("pycon"))
def test_python_examples(examples, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(examples, {}, "docs", None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert attempted and not failed


@pytest.mark.parametrize("examples", pages_with("console"))
def test_shell_examples(examples, tmp_path):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    for example in re.split(r"^\$ ", examples, flags=re.MULTILINE)[1:]:
        command, _, expected = example.partition("\n")
        done = subprocess.run(
            command,
            shell=True,
            cwd=tmp_path,
            env={**os.environ, "PATH": path},
            capture_output=True,
            encoding="utf-8-sig",
        )
        assert done.returncode in (0, 1), done.stderr
        assert SCORE.sub("", done.stdout).split() == SCORE.sub("", expected).split()
        # Scores differ in their last digit from one CPU to another.
        printed, shown = ([float(score) for score in SCORE.findall(text)] for text in (done.stdout, expected))
        assert printed == pytest.approx(shown, abs=0.011)


def test_each_recipe_stands_alone_in_ten_lines():
    recipes = re.findall(r"```pycon\n(.*?)```", (ROOT / "docs/recipes.md").read_text("utf-8"), re.DOTALL)
    lengths = [len(re.findall(r"^(?:>>>|\.\.\.) ", recipe, re.MULTILINE)) for recipe in recipes]
    assert len(lengths) == 4 and max(lengths) <= 10
    assert all("import" in recipe and "add_pipe" in recipe for recipe in recipes)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
