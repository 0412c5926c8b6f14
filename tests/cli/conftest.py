import io
import sys
from subprocess import CompletedProcess

import pytest

from spacy_ja_pas.cli.main import main


@pytest.fixture
def ja_pas(tmp_path, monkeypatch, capsysbinary):
    """Runs the command in a scratch folder, within this process, which has spaCy imported already."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=b"", status=0):
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        try:
            returned = main(arguments)
        except SystemExit as refusal:
            returned = refusal.code
        done = CompletedProcess(arguments, returned, *capsysbinary.readouterr())
        assert returned == status, done.stderr.decode()
        return done

    return run
