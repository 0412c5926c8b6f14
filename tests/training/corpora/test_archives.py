import io
import tarfile

import pytest

from spacy_ja_pas.training.corpora.archives import SPLITS, Corpus, fetch, read_archive
from spacy_ja_pas.training.corpora.knp import CorpusError

CORPUS = Corpus("toy", "Toy", "abc123", owner="origin")


@pytest.fixture
def published(tmp_path, knp):
    path = tmp_path / "origin/Toy/archive/abc123.tar.gz"
    path.parent.mkdir(parents=True)
    with tarfile.open(path, "w:gz") as archive:
        for name, text in {"knp/0/memo.knp": knp, **{f"id/{split}.id": "memo\nabsent\n" for split in SPLITS}}.items():
            member = tarfile.TarInfo(f"Toy-abc123/{name}")
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return path


def test_fetch_and_read(published, tmp_path, knp):
    fetch(CORPUS, tmp_path / "assets", tmp_path.as_uri())
    assert list(read_archive(CORPUS, tmp_path / "assets/Toy.tar.gz")["dev"].values()) == [knp.encode()]


@pytest.mark.parametrize("fault", ["missing", "truncated", "a web page", "flipped checksum"])
def test_a_failed_download_is_an_error_and_leaves_nothing(published, tmp_path, fault):
    whole = published.read_bytes()
    published.unlink()
    damaged = {"truncated": whole[:-60], "a web page": b"<html>", "flipped checksum": whole[:-8] + bytes(8)}
    if fault in damaged:
        published.write_bytes(damaged[fault])
    with pytest.raises(CorpusError, match=r"cannot download .*abc123"):
        fetch(CORPUS, tmp_path / "assets", tmp_path.as_uri())
    assert not list((tmp_path / "assets").iterdir())


def test_an_archive_that_is_there_is_never_replaced(published, tmp_path):
    (tmp_path / "Toy.tar.gz").write_bytes(b"mine")
    fetch(CORPUS, tmp_path, tmp_path.as_uri())
    with pytest.raises(CorpusError, match="damaged"):
        read_archive(CORPUS, tmp_path / "Toy.tar.gz")
    assert (tmp_path / "Toy.tar.gz").read_bytes() == b"mine"


def test_another_commit_is_refused(published):
    with pytest.raises(CorpusError, match="not Toy at commit def456"):
        read_archive(Corpus("toy", "Toy", "def456", "id"), published)
