import shutil
import subprocess
import sys
import sysconfig
from functools import cache
from pathlib import Path

import pytest
import spacy
from hypothesis import HealthCheck, settings

from spacy_ja_pas.training.corpora.convert import convert_own, write_scrambled

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@cache
def _pipeline(*names, **config):
    nlp = spacy.blank("ja")
    for name in names:
        nlp.add_pipe(name, config=config)
    return nlp


@pytest.fixture(scope="session")
def pipeline():
    """Shared pipelines on blank("ja"), which tests must not change."""
    return _pipeline


@pytest.fixture(scope="session")
def nlp():
    return _pipeline("ja_pas_context", "ja_reorder_comma")


@pytest.fixture(scope="session")
def ginza():
    nlp = spacy.load("ja_ginza")
    nlp.add_pipe("ja_pas_context")
    nlp.add_pipe("ja_reorder_comma")
    return nlp


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parent.parent


@pytest.fixture(scope="session")
def hard():
    """A sentence that the default mode reorders."""
    return "自動的に保存期間を過ぎた古いファイルは削除されます。"


@pytest.fixture(scope="session")
def assert_same():
    """Compares all that the components say of two Docs, but for what depends on their tokens."""

    def arguments(doc):
        return [
            (f.predicate.start_char, f.lemma, f.nominal, f.voice, f.negated, a.case, a.text, a.kind, a.start_char)
            for f in doc._.pas
            for a in f.arguments
        ]

    def scores(doc):
        return [a.score for f in doc._.pas for a in f.arguments]

    def assert_same(doc, other):
        assert arguments(doc) == arguments(other)
        assert scores(doc) == pytest.approx(scores(other), abs=0.002)
        assert doc._.refined_text == other._.refined_text

    return assert_same


@pytest.fixture
def ja_pas(tmp_path):
    """Runs the installed command in a scratch folder."""

    def run(*arguments, stdin=b"", status=0):
        command = [Path(sysconfig.get_path("scripts"), "ja-pas"), *arguments]
        stdin = stdin.encode() if isinstance(stdin, str) else stdin
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=tmp_path, timeout=300)
        assert b"Traceback" not in done.stderr, done.stderr.decode()
        assert done.returncode == status, done.stderr.decode()
        return done

    return run


@pytest.fixture(scope="session")
def corpus(root, tmp_path_factory):
    """The sample, converted. Tests must not change it."""
    folder = tmp_path_factory.mktemp("corpus")
    convert_own(str(root / "assets/sample"), folder, hold_out=True)
    write_scrambled(folder, "dev")
    return folder


@pytest.fixture
def project(root, tmp_path):
    for folder in ("configs", "assets/sample"):
        shutil.copytree(root / folder, tmp_path / folder)
    shutil.copy(root / "project.yml", tmp_path)

    def run(*arguments):
        return subprocess.run([sys.executable, "-m", "spacy", *arguments], cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture
def make_bert(root, tmp_path):
    """Saves a tiny random BERT that knows the sample's characters."""
    from transformers import BertConfig, BertJapaneseTokenizer, BertModel, BertTokenizer

    def make(*, words_first=True, layers=6, width=16):
        folder = tmp_path / "bert"
        folder.mkdir()
        characters = sorted({c for file in (root / "assets/sample").glob("*.knp") for c in file.read_text("utf-8")})
        characters = [c for c in characters if not c.isspace()]
        pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters, *(f"##{c}" for c in characters)]
        (folder / "vocab.txt").write_text("\n".join(pieces), "utf-8")
        if words_first:
            tokenizer = BertJapaneseTokenizer(str(folder / "vocab.txt"), word_tokenizer_type="sudachi")
        else:
            tokenizer = BertTokenizer.from_pretrained(folder)
        tokenizer.save_pretrained(folder)
        sizes = {
            "hidden_size": width,
            "num_hidden_layers": layers,
            "num_attention_heads": 2,
            "intermediate_size": width,
        }
        BertModel(BertConfig(vocab_size=len(pieces), **sizes)).save_pretrained(folder)
        return folder

    return make
