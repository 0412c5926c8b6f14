"""Numbers that are equal where two nouns are spelt alike, in whole or in part."""

import struct
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy
import torch
from torch import Tensor

from ..text.sentences import Sentence
from ..text.words import Word

NORM, LAST_CHARACTER, TEXT, IS_INFLECTED, NOUNS_BEFORE = range(5)
_ROW = struct.Struct("5q")
_LONGEST_COMPOUND = 5


def word_codes(sentences: Sequence[Sentence]) -> numpy.ndarray:
    """[words, 5]. NOUNS_BEFORE counts the words of its compound that come before it."""
    rows = bytearray().join([_codes(word) for sentence in sentences for word in sentence.words])
    codes = numpy.frombuffer(rows, numpy.int64).reshape(-1, 5)
    places = numpy.arange(len(codes))
    opens = numpy.roll(codes[:, NOUNS_BEFORE], 1) == 0
    opens[numpy.cumsum([0, *map(len, sentences[:-1])])] = True
    codes[:, NOUNS_BEFORE] = (places - numpy.maximum.accumulate(places * opens)).clip(max=_LONGEST_COMPOUND)
    return codes


def spellings_at(codes: Tensor, heads: Tensor) -> Tensor:
    """[heads, 5]: a compound's last word, its first, the one before the last, its last character, and all of it."""
    first = heads - codes[heads, NOUNS_BEFORE]
    norms = codes[torch.stack([heads, first, torch.maximum(first, heads - 1)], 1), NORM]
    totals = codes[:, TEXT].cumsum(0)
    whole = totals[heads] - totals[first] + codes[first, TEXT]
    return torch.cat([norms, codes[heads, LAST_CHARACTER, None], whole[:, None]], 1)


@lru_cache(maxsize=20_000)
def _codes(word: Word) -> bytes:
    """With whether it is nominal in the place of NOUNS_BEFORE."""
    norm, text = (zlib.crc32(spelling.encode(errors="replace")) for spelling in (word.norm, word.text))
    return _ROW.pack(norm, ord(word.text[-1]), text, bool(word.form), word.is_nominal)
