import re
import subprocess
import sys
import threading

import pytest

from spacy_ja_pas.documents.findings import Suggestions
from spacy_ja_pas.lsp import analysis
from spacy_ja_pas.text.edits import Edit

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the client waits on a POSIX pipe")

ERROR, WARNING, HINT = 1, 2, 4


class MadeUpModel:
    """赤 is a fault, and 緑 gets a hint. It notes what it reads, and can be held up."""

    def __init__(self):
        self.read, self.is_busy, self.may_answer = [], threading.Event(), threading.Event()
        self.may_answer.set()

    def __call__(self, nlp, texts):
        self.is_busy.set()
        assert self.may_answer.wait(60)
        for text in texts:
            self.read.append(text.strip())
            yield Suggestions(self.edits(text, "赤", "long-run"), self.edits(text, "緑", "usual-order"))

    def edits(self, text, word, rule):
        return [
            Edit(*found.span(), f"{word}、", "comma", 1, "理由。", rule) for found in re.finditer(f"{word}(?!、)", text)
        ]


@pytest.fixture
def model(monkeypatch):
    monkeypatch.setattr(analysis, "read_with", made_up := MadeUpModel())
    return made_up


def span(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


def severities(diagnostics):
    return [diagnostic["severity"] for diagnostic in diagnostics]


def test_the_command_serves_the_real_models(client_of):
    command = [sys.executable, "-m", "spacy_ja_pas", "lsp", "--stdio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as server:
        client = client_of(server.stdin, server.stdout, textDocument={"hover": {"contentFormat": ["markdown"]}})
        client.open(
            "この、機能は、管理者が、設定画面で、有効に、できます。\n\n太郎は**パン**を買った。\n\n- 家で食べた。"
        )
        first, *_ = client.published()["diagnostics"]
        assert client.apply(client.actions(first)[-1]) == []
        hover = client.hover(4, 5)
        assert hover["range"] == span(4, 4, 7)
        assert re.match(
            r"\*\*食べた\*\*.*ガ: 太郎 \(omitted.*ヲ: パン \(omitted", hover["contents"]["value"], re.DOTALL
        )
        assert client.hover(2, 1) is None
        client.request("shutdown")
        client.notify("exit")
        assert server.wait(60) == 0


@pytest.mark.parametrize(("encoding", "column"), [("utf-16", 6), ("utf-8", 14), ("utf-32", 4)])
def test_positions_are_in_the_editors_units(connect, model, encoding, column):
    client = connect(general={"positionEncodings": [encoding]})
    client.open("\ufeff---\r\ntitle: 赤\r\n---\r\n雨\u2028だ。\f\r\r😀。𠮷は赤だ。")
    (diagnostic,) = client.published()["diagnostics"]
    assert diagnostic["range"] == span(5, column, column + (3 if encoding == "utf-8" else 1))
    assert (diagnostic["code"], diagnostic["message"]) == ("long-run", "理由。 → 赤、")
    assert client.apply(client.actions(diagnostic)[0]) == []
    assert model.read[-1] == "😀。𠮷は赤、だ。"


def test_actions_apply_dismiss_and_apply_all_that_is_sure(connect, model):
    client = connect()
    client.open("赤だ。\n\n緑だ。\n\n赤い。\n\n赤だ。")
    first, hint, *_ = diagnostics = client.published()["diagnostics"]
    assert severities(diagnostics) == [WARNING, HINT, WARNING, WARNING]
    assert not client.actions(hint)[0]["isPreferred"]
    assert [action["kind"] for action in client.actions(first, only=["quickfix"])] == ["quickfix"] * 3
    _, dismiss, _ = client.actions(first)
    assert severities(client.apply(dismiss)) == [HINT, WARNING, WARNING]
    (everything,) = client.actions(first, only=["source.fixAll"])
    assert severities(client.apply(everything)) == [HINT]


def test_an_edit_names_its_version_where_the_editor_takes_one(connect, model):
    client = connect(workspace={"workspaceEdit": {"documentChanges": True}})
    client.open("赤だ。")
    (change,) = client.actions(client.published()["diagnostics"][0])[0]["edit"]["documentChanges"]
    assert change["textDocument"]["version"] == 0


@pytest.mark.parametrize(("name", "between"), [("a.md", "\n\n"), ("a.txt", "\n")])
def test_only_a_changed_paragraph_is_read_again(connect, model, name, between):
    client = connect()
    client.open(between.join(f"{number}番は赤だ。" for number in range(50)), name)
    assert len(client.published()["diagnostics"]) == 50
    model.read.clear()
    client.change({"range": span(10, 0, 0), "text": f"緑だ。{between}"})
    diagnostics = client.published()["diagnostics"]
    assert model.read == ["緑だ。"] and diagnostics[-1]["range"] == span(50 * len(between), 4, 5)


def test_what_an_open_fence_hid_is_not_read_again(connect, model):
    client = connect()
    client.open("赤だ。")
    client.published()
    model.read.clear()
    for typed, count in (("```\n", 0), ("```\n```\n", 1)):
        client.change({"text": f"{typed}赤だ。"})
        assert len(client.published()["diagnostics"]) == count
    assert not any(model.read)


def test_a_result_that_an_edit_overtakes_is_not_published(connect, model):
    client = connect()
    model.may_answer.clear()
    client.open("赤だ。")
    assert model.is_busy.wait(60)
    client.change({"text": "緑だ。"})
    client.request("textDocument/hover", textDocument={"uri": "file:///other.md"}, position=span(0, 0, 0)["end"])
    model.may_answer.set()
    published = client.published()
    assert (published["version"], severities(published["diagnostics"])) == (1, [HINT])
    client.notify("textDocument/didClose", textDocument=client.document)
    assert client.published()["diagnostics"] == []


def test_settings_and_the_baseline_hold_as_for_the_command(connect, model, tmp_path):
    def with_settings(text):
        (tmp_path / "ja-pas.toml").write_text(text, "utf-8")
        client.notify("workspace/didChangeWatchedFiles", changes=[])
        return client.published()["diagnostics"]

    client = connect()
    client.open("赤だ。緑だ。", "手 引き/a.md")
    client.published()
    assert severities(with_settings('ignore = ["usual-order"]')) == [WARNING]
    assert with_settings('exclude = ["手 引き"]') == []
    (error,) = with_settings("ignor = []")
    assert error["severity"] == ERROR and "unknown key 'ignor'" in error["message"]
    entry = '{"text": "赤", "replacement": "赤、", "context": ""}'
    (tmp_path / "b.json").write_text(f'{{"version": 1, "files": {{"手 引き/a.md": [{entry}]}}}}', "utf-8")
    assert severities(with_settings('baseline = "b.json"')) == [HINT]


def test_the_baseline_is_watched_even_before_it_is_made(connect, model, tmp_path):
    (tmp_path / "ja-pas.toml").write_text('baseline = "known.json"', "utf-8")
    client = connect(workspace={"didChangeWatchedFiles": {"dynamicRegistration": True}})
    client.open("赤だ。")
    patterns = []
    while (message := client.receive())["method"] == "client/registerCapability":
        (registration,) = message["params"]["registrations"]
        patterns += [watcher["globPattern"] for watcher in registration["registerOptions"]["watchers"]]
    assert sorted(patterns) == ["**/ja-pas.toml", "**/known.json", "**/pyproject.toml"]


def test_a_misspelt_directive_is_shown_and_stops_fixing_on_save(connect, model):
    client = connect()
    client.open("<!-- ja-pas: of -->\n赤だ。")
    mistake, finding = client.published()["diagnostics"]
    assert (mistake["severity"], mistake["range"]) == (ERROR, span(0, 0, 19))
    assert client.actions(finding, only=["source.fixAll"]) == []


def test_other_formats_are_left_alone(connect, model):
    client = connect()
    client.open("赤だ。", "a.conf", "plaintext")
    client.open("赤だ。", "README", "plaintext")
    assert client.published()["uri"].endswith("README")
