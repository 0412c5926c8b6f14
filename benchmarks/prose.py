"""The held-out prose that the benchmarks read."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from spacy_ja_pas.training.corpora.prose import prose_files, read_prose

_NOUN = re.compile("[一-鿿ァ-ヺー]{2,}")
_KATAKANA = "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワ"


def paragraphs_of(file: Path, characters: int) -> list[str]:
    """A fixed sample, from the documents that `spacy project run adapt` holds out."""
    paragraphs = list(read_prose(file, held_out=file.suffix != ".txt"))
    random.Random(0).shuffle(paragraphs)
    return next_paragraphs(reversed(paragraphs), characters)


def mixed_paragraphs(folder: str, characters: int) -> list[str]:
    files = prose_files(folder)
    paragraphs = [paragraph for file in files for paragraph in paragraphs_of(file, characters // len(files))]
    return random.Random(0).sample(paragraphs, len(paragraphs))


def next_paragraphs(paragraphs: Iterator[str], characters: int) -> list[str]:
    sample = []
    while characters > 0 and (paragraph := next(paragraphs, None)):
        sample.append(paragraph)
        characters -= len(paragraph)
    return sample


def with_distinct_words(text: str) -> str:
    """Each run of kanji or katakana becomes a made-up word, which no cache or vocabulary has seen."""
    chance = random.Random(0)
    return _NOUN.sub(lambda _: "".join(chance.choices(_KATAKANA, k=6)), text)
