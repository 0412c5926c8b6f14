import os

import pytest

from spacy_ja_pas.documents import saving
from spacy_ja_pas.documents.problems import InputError
from spacy_ja_pas.documents.saving import save

linux = pytest.mark.skipif(not hasattr(os, "listxattr"), reason="needs extended attributes")


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.md").write_bytes(b"before")
    return tmp_path / "a.md"


@pytest.mark.parametrize("after", [b"new", b"a longer text"])
def test_hard_links_stay_one_file(file, after):
    (twin := file.with_name("b.md")).hardlink_to(file)
    save(str(file), b"before", after)
    assert twin.read_bytes() == after and twin.samefile(file)


@linux
def test_a_replaced_file_keeps_its_owner_and_attributes(file):
    try:
        os.setxattr(file, "user.tag", b"draft")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    if os.geteuid() == 0:
        os.chown(file, 1234, 5678)
    os.utime(file, (0, 0))
    old = file.stat()
    save(str(file), b"before", b"after")
    new = file.stat()
    assert (new.st_uid, new.st_gid, os.getxattr(file, "user.tag")) == (old.st_uid, old.st_gid, b"draft")
    assert file.read_bytes() == b"after" and new.st_ino != old.st_ino and new.st_mtime > 0


@linux
def test_another_users_file_is_written_into(file, monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse)
    inode = file.stat().st_ino
    save(str(file), b"before", b"after")
    assert (file.read_bytes(), file.stat().st_ino, list(file.parent.iterdir())) == (b"after", inode, [file])


@pytest.mark.parametrize("is_linked", [False, True])
def test_a_full_disk_or_another_writer_loses_nothing(file, monkeypatch, is_linked):
    def fill(_):
        raise OSError("No space left on device")

    if is_linked:
        file.with_name("b.md").hardlink_to(file)
    with pytest.raises(InputError, match="changed while"):
        save(str(file), b"older", b"after")
    monkeypatch.setattr(saving.os, "fsync", fill)
    with pytest.raises(OSError, match="No space"):
        save(str(file), b"before", b"a longer text")
    assert file.read_bytes() == b"before"
