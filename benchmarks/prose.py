"""The held-out prose that the benchmarks read."""

import random
from pathlib import Path

from spacy_ja_pas.training.corpora.prose import prose_files, read_prose


def paragraphs_of(file: Path, characters: int) -> list[str]:
    """A fixed sample, from the documents that `spacy project run adapt` holds out."""
    paragraphs = list(read_prose(file, held_out=file.suffix != ".txt"))
    random.Random(0).shuffle(paragraphs)
    sample = []
    while paragraphs and characters > 0:
        sample.append(paragraphs.pop())
        characters -= len(sample[-1])
    return sample


def mixed_paragraphs(folder: str, characters: int) -> list[str]:
    files = prose_files(folder)
    paragraphs = [paragraph for file in files for paragraph in paragraphs_of(file, characters // len(files))]
    return random.Random(0).sample(paragraphs, len(paragraphs))
