"""Pipes, terminals and workers."""

import os
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest

from spacy_ja_pas.documents.files import open_lines

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes and terminals")

BAD = "五十歳を今年は迎える。"


@contextmanager
def closed_pipe(monkeypatch, stream):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w", buffering=1, encoding="utf-8") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, stream, pipe)
        yield


@pytest.mark.parametrize("command", [("refine", "--check", "--mode", "rewrite"), ("analyze",)])
def test_closed_output_is_no_success(ja_pas, monkeypatch, command):
    with closed_pipe(monkeypatch, "stdout"):
        assert ja_pas(*command, stdin=BAD, status=141).stderr == b""


def test_every_file_is_fixed_though_no_one_reads_the_messages(ja_pas, monkeypatch, tmp_path):
    files = [tmp_path / f"{number}.md" for number in range(3)]
    for file in files:
        file.write_text(BAD, "utf-8")
    with closed_pipe(monkeypatch, "stderr"):
        ja_pas("refine", "--fix", "--mode", "rewrite", ".")
    assert {file.read_text("utf-8") for file in files} == {"今年は五十歳を迎える。"}


def test_one_ctrl_d_ends_typed_input(monkeypatch):
    keyboard, terminal = os.openpty()
    # Reading past the first end would take the second line too.
    os.write(keyboard, "雨だ。\n\x04風だ。\n\x04\x04\x04\x04".encode())
    with open(terminal) as stdin, open(keyboard):
        monkeypatch.setattr(sys, "stdin", stdin)
        with open_lines("-", None) as lines:
            assert list(lines) == ["雨だ。\n"]


def test_workers_end_with_their_parent(tmp_path):
    (tmp_path / "a.txt").write_text(f"{BAD * 20}\n" * 120, "utf-8")
    command = [sys.executable, "-m", "spacy_ja_pas", "analyze", "--lines", "--jobs", "2", tmp_path / "a.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0) as parent:
        assert parent.stdout.read(1)
        parent.kill()
        # The workers hold the pipe too, so it ends only when they do.
        while True:
            assert select.select([parent.stdout], [], [], 120)[0]
            if not parent.stdout.read(1 << 16):
                break
