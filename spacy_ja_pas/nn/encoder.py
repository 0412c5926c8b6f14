"""Encoders turn sentences of words into one vector a word."""

import struct
import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy
import torch
from torch import Tensor, nn

from ..text.words import Word
from . import chive
from .layers import Dropout, Linear, take
from .recurrent import PackedBiLSTM

_GRAMMAR_ROWS, _GRAMMAR_WIDTH, _GRAMMAR_FEATURES = 4096, 24, 4
_SPELLING_WIDTH, _SPELLING_FEATURES = 48, 3
_COLUMNS = [2, _GRAMMAR_FEATURES, _SPELLING_FEATURES, 1]  # of `_features`
_ROW = struct.Struct(f"{sum(_COLUMNS)}q")


class Encoder(nn.Module):
    """What a network needs of its encoder; register another as a spaCy architecture to swap it in."""

    width: int
    segment_characters = 0  # ja_pas_context hands over neighbouring sentences as one, up to this length

    def prepare(self, sentences: Sequence[Sequence[Word]], marks: numpy.ndarray | None = None) -> tuple[Any, ...]:
        """The arguments of `forward`, which gives [words, width] and gets the arrays among them as tensors.

        `marks`, [words], is 1 where a comma that is not among the words follows. This may run in another process.
        """
        return sentences, marks


class WordInputs(NamedTuple):
    features: Any  # [distinct words, features]
    places: Any  # [words]: which of those each is
    marks: Any
    lengths: list[int]  # of the sentences


class WordEmbedding(nn.Module):
    """chiVe vectors of a word and of its last part, with hashed embeddings of its grammar and spelling."""

    vectors_checksum: Tensor

    def __init__(self, width: int, spelling_rows: int) -> None:
        super().__init__()
        self.grammar = _SmallEmbedding(_GRAMMAR_ROWS, _GRAMMAR_WIDTH)
        self.spelling = _SmallEmbedding(spelling_rows, _SPELLING_WIDTH)
        self.from_grammar = Linear(_GRAMMAR_FEATURES * _GRAMMAR_WIDTH, width)
        self.from_spelling = Linear(_SPELLING_FEATURES * _SPELLING_WIDTH, width, bias=False)
        self.from_vectors = Linear(2 * chive.WIDTH, width, bias=False)
        self.dropout = Dropout()
        self.register_buffer("vectors_checksum", torch.tensor(0))

    def forward(self, features: Tensor) -> Tensor:
        self._check_vectors()
        rows, grammar, spelling, is_content = features.split(_COLUMNS, 1)
        meaning = self.dropout(take(chive.table_on(rows.device), rows).flatten(1))
        spelt = self.spelling(spelling % self.spelling.num_embeddings)
        if self.training:
            rate = self.dropout.p  # of each spelling feature; whole words are dropped half as often
            spelt = spelt * (torch.rand_like(spelt[..., :1]) >= rate) / (1 - rate)
            kept = (is_content == 0) | (torch.rand_like(meaning[:, :1]) >= rate / 2)
            meaning, spelt = meaning * kept, spelt * kept[..., None]
        values = self.from_grammar(self.grammar(grammar).flatten(1))
        return values + self.from_spelling(spelt.flatten(1)) + self.from_vectors(2 * meaning)

    def _check_vectors(self) -> None:
        vectors = chive.load_vectors()
        if self.training and not self.vectors_checksum:
            self.vectors_checksum.fill_(vectors.checksum)
        if self.vectors_checksum.item() not in (0, vectors.checksum):
            raise ValueError(
                "The word vectors in the installed ja_ginza are not the ones these weights were trained with. "
                "Install the ja-ginza they were trained with (5.3.0 for the bundled weights), or retrain."
            )


class BiLSTMEncoder(Encoder):
    def __init__(self, width: int, depth: int, spelling_rows: int = 16384) -> None:
        super().__init__()
        self.width = width
        self.embedding = WordEmbedding(width, spelling_rows)
        self.mark = Linear(1, width, bias=False)
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout()
        self.recurrent = PackedBiLSTM(width, depth)

    def prepare(self, sentences: Sequence[Sequence[Word]], marks: numpy.ndarray | None = None) -> tuple[Any, ...]:
        numbers: dict[Word, int] = {}
        places = numpy.array([numbers.setdefault(word, len(numbers)) for words in sentences for word in words])
        features = numpy.frombuffer(bytearray().join(map(_features, numbers)), numpy.int64).reshape(len(numbers), -1)
        return (WordInputs(features, places, marks, [len(words) for words in sentences]),)

    def forward(self, words: WordInputs, added: Tensor | None = None) -> Tensor:
        """`added`, [words, width], is what a subclass knows besides."""
        values = take(self.embedding(words.features), words.places)
        if words.marks is not None:
            values = values + self.mark(words.marks[:, None] / 2)
        values = values if added is None else values + added
        return self.recurrent(self.dropout(self.norm(values)), words.lengths)


class _SmallEmbedding(nn.Embedding):
    def reset_parameters(self) -> None:
        # Rows that training never reaches then add little noise.
        nn.init.normal_(self.weight, std=0.1)


@lru_cache(maxsize=20_000)
def _features(word: Word) -> bytes:
    vectors = chive.load_vectors()
    script = unicodedata.name(word.text[-1], "?").split()[0]
    grammar = (
        word.tag,
        f"{word.form} {word.conjugation.partition('-')[0]}",
        script if word.is_content else word.norm,
        f"{word.pos} {word.form} {min(len(word.text), 4)}",
    )
    spelling = (word.lemma, word.lemma[-1], word.norm[:1])
    return _ROW.pack(
        vectors.row(word.norm),
        vectors.row(word.last_part),
        *(zlib.crc32(f"{i}{value}".encode()) % _GRAMMAR_ROWS for i, value in enumerate(grammar)),
        *(zlib.crc32(f"{i}{value}".encode()) for i, value in enumerate(spelling)),
        word.is_content,
    )
