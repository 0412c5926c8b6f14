"""The two corpora of 1995 Mainichi articles, which need a licence: how their folders are laid out and split."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ..gold import Annotation
from .knp import CorpusError

_ISSUE = re.compile(r"95(?:01(\d\d)|(\d\d)ED)")


def files_by_split(folder: str, suffix: str) -> dict[str, list[Path]]:
    """Taira et al.'s split, by the day or the month of editorials that opens each file's name."""
    splits: dict[str, list[Path]] = {"train": [], "dev": [], "test": []}
    for file in sorted(Path(folder).rglob("95*")):
        if file.suffix.lower() == suffix and (issue := _ISSUE.match(file.name)):
            day, month = (int(number or 0) for number in issue.groups())
            splits["test" if day > 13 or month > 9 else "dev" if day > 11 or month == 9 else "train"].append(file)
    if missing := [split for split, files in splits.items() if not files]:
        raise CorpusError(f"no 95*{suffix} file of the {missing[0]} split under {folder}")
    return splits


def one_variant(files: Iterable[Path]) -> list[Path]:
    """The NAIST corpus has each article twice, under `ipa` and `knp`."""
    return list({file.name: file for file in files}.values())


def merged_layers(documents: Iterable[tuple[str, Annotation]]) -> Iterator[tuple[str, Annotation]]:
    """The Kyoto Corpus has every article under `syn`, and some again under `rel`. Only those say who did what."""
    merged: dict[str, Annotation] = {}
    for text, annotation in documents:
        if annotation.slots:
            merged[text] = annotation
        else:
            merged.setdefault(text, Annotation([], [], annotation.trees))
    yield from merged.items()
