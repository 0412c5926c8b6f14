"""Read folders of unlabelled prose."""

import gzip
import json
import random
import zlib
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from more_itertools import constrained_batches

from .convert import decoded
from .knp import CorpusError

_HELD_OUT_EVERY = 20
_RUN_CHARACTERS = 800


def read_prose(file: Path, *, held_out: bool) -> Iterator[str]:
    """Paragraphs; a text file counts as one."""
    return chain.from_iterable(prose_documents(file, held_out))


def prose_documents(file: Path, held_out: bool) -> Iterator[list[str]]:
    """A text file is one document. JSON Lines has one a line, {"id", "paragraphs"}, and some are held out."""
    try:
        if file.suffix == ".txt":
            yield from [] if held_out else [[decoded(file.read_bytes(), str(file))]]
            return
        with (gzip.open if file.suffix == ".gz" else open)(file, "rt", encoding="utf-8-sig") as lines:
            for document in (json.loads(line) for line in lines if line.strip()):
                if (zlib.crc32(str(document["id"]).encode()) % _HELD_OUT_EVERY == 0) == held_out:
                    yield list(document["paragraphs"])
    except (OSError, EOFError, ValueError, KeyError, TypeError) as error:
        raise CorpusError(f'{file}: not UTF-8 JSON Lines of "id" and "paragraphs": {error!r}') from error


def prose_files(folder: str) -> list[Path]:
    files = [file for suffix in ("txt", "jsonl", "jsonl.gz") for file in Path(folder).rglob(f"*.{suffix}")]
    if not folder or not files:
        raise CorpusError(f"no *.txt, *.jsonl or *.jsonl.gz file in {folder!r}; name a folder with --vars.prose")
    return sorted(files)


def shuffled_prose(file: Path) -> list[str]:
    """The documents that are not held out, a few paragraphs at a time, so that references between those are seen."""
    runs = (
        constrained_batches(paragraphs, _RUN_CHARACTERS, strict=False) for paragraphs in prose_documents(file, False)
    )
    texts = ["\n\n".join(run) for run in chain.from_iterable(runs)]
    random.Random(0).shuffle(texts)
    return texts
