"""Change a file's content and nothing else about it."""

import os
import shutil
from pathlib import Path

from .atomic import replacing
from .problems import InputError


def save(name: str, before: bytes, after: bytes) -> None:
    """Atomically where a new file can be made just like the old one, and otherwise by writing into the old one."""
    path = Path(name).resolve()
    if not path.is_file():
        raise InputError(f"{name}: not a regular file, so it cannot be changed in place")
    if not os.access(path, os.W_OK):
        raise InputError(f"{name}: read-only; left as it is")
    # Only on Linux can Python copy access lists and extended attributes.
    if hasattr(os, "listxattr") and path.stat().st_nlink == 1:
        try:
            return _replace(name, path, before, after)
        except PermissionError:
            pass  # another user's file, or a folder that is closed to us
    _overwrite(name, path, before, after)


def _replace(name: str, path: Path, before: bytes, after: bytes) -> None:
    with replacing(path) as draft:
        _write(draft, "wb", after)
        status = path.stat()
        os.chown(draft, status.st_uid, status.st_gid)
        shutil.copystat(path, draft)
        os.utime(draft)
        if _attributes(draft) != _attributes(path):
            raise PermissionError
        _require_unchanged(name, path, before)


def _overwrite(name: str, path: Path, before: bytes, after: bytes) -> None:
    _require_unchanged(name, path, before)
    try:
        # Growing it first means that a full disk is met before any of the text is touched.
        _write(path, "ab", after[len(before) :])
    except OSError:
        os.truncate(path, len(before))
        raise
    _write(path, "r+b", after)


def _write(path: Path, mode: str, content: bytes) -> None:
    with path.open(mode) as file:
        file.write(content)
        file.truncate()
        os.fsync(file.fileno())


def _attributes(path: Path) -> dict[str, bytes]:
    try:
        return {key: os.getxattr(path, key) for key in os.listxattr(path)}
    except OSError:  # a file system that has none
        return {}


def _require_unchanged(name: str, path: Path, before: bytes) -> None:
    if path.read_bytes() != before:
        raise InputError(f"{name}: changed while it was being refined; left as it is")
