"""Encoders turn sentences of words into one vector a word."""

import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy
import torch
from torch import Tensor, nn

from ..text.words import Word
from . import chive
from .layers import Dropout, take
from .recurrent import PackedBiLSTM

_GRAMMAR_ROWS, _GRAMMAR_WIDTH, _GRAMMAR_FEATURES = 4096, 24, 4
_SPELLING_ROWS, _SPELLING_WIDTH, _SPELLING_FEATURES = 16384, 48, 3
_WORD_DROPOUT = 0.12


class Encoder(nn.Module):
    """What a network needs of its encoder; register another as a spaCy architecture to swap it in."""

    width: int
    segment_characters = 0  # ja_pas_context hands over neighbouring sentences as one, up to this length

    def forward(self, sentences: Sequence[Sequence[Word]], marks: Tensor | None = None) -> Tensor:
        """Gives [words, width]. `marks`, [words], is 1 where a comma that is not among the words follows."""
        raise NotImplementedError


class WordEmbedding(nn.Module):
    """chiVe vectors of a word and of its last part, with hashed embeddings of its grammar and spelling."""

    vectors_checksum: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.grammar = _SmallEmbedding(_GRAMMAR_ROWS, _GRAMMAR_WIDTH)
        self.spelling = _SmallEmbedding(_SPELLING_ROWS, _SPELLING_WIDTH)
        self.from_grammar = nn.Linear(_GRAMMAR_FEATURES * _GRAMMAR_WIDTH, width)
        self.from_spelling = nn.Linear(_SPELLING_FEATURES * _SPELLING_WIDTH, width, bias=False)
        self.from_vectors = nn.Linear(2 * chive.WIDTH, width, bias=False)
        self.dropout = Dropout()
        self.register_buffer("vectors_checksum", torch.tensor(0))

    def forward(self, words: Sequence[Word]) -> Tensor:
        vectors = self._vectors()
        device = self.vectors_checksum.device
        numbers: dict[Word, int] = {}
        index = torch.tensor([numbers.setdefault(word, len(numbers)) for word in words], device=device)
        features = torch.from_numpy(numpy.array([_features(word) for word in numbers]))
        rows, grammar, spelling = features.split([2, _GRAMMAR_FEATURES, _SPELLING_FEATURES], 1)
        meaning = self.dropout(take(vectors.table, rows).to(device).flatten(1))
        spelt = self.spelling(spelling.to(device))
        if self.training:
            spelt = spelt * (torch.rand_like(spelt[..., :1]) > 2 * _WORD_DROPOUT) / (1 - 2 * _WORD_DROPOUT)
            is_content = torch.tensor([[word.is_content] for word in numbers], device=device)
            kept = ~is_content | (torch.rand_like(meaning[:, :1]) > _WORD_DROPOUT)
            meaning, spelt = meaning * kept, spelt * kept[..., None]
        distinct = self.from_grammar(self.grammar(grammar.to(device)).flatten(1))
        return take(distinct + self.from_spelling(spelt.flatten(1)) + self.from_vectors(2 * meaning), index)

    def _vectors(self) -> chive.Vectors:
        vectors = chive.load_vectors()
        if self.training and not self.vectors_checksum:
            self.vectors_checksum.fill_(vectors.checksum)
        if self.vectors_checksum.item() not in (0, vectors.checksum):
            raise ValueError(
                "The word vectors in the installed ja_ginza are not the ones these weights were trained with. "
                "Install the ja-ginza they were trained with (5.3.0 for the bundled weights), or retrain."
            )
        return vectors


class BiLSTMEncoder(Encoder):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.width = width
        self.embedding = WordEmbedding(width)
        self.mark = nn.Linear(1, width, bias=False)
        self.norm = nn.LayerNorm(width)
        self.dropout = Dropout()
        self.recurrent = PackedBiLSTM(width, depth)

    def forward(self, sentences: Sequence[Sequence[Word]], marks: Tensor | None = None) -> Tensor:
        values = self.dropout(self.norm(self.embed(sentences, marks)))
        return self.recurrent(values, [len(words) for words in sentences])

    def embed(self, sentences: Sequence[Sequence[Word]], marks: Tensor | None) -> Tensor:
        values = self.embedding([word for words in sentences for word in words])
        return values if marks is None else values + self.mark(marks[:, None] / 2)


class _SmallEmbedding(nn.Embedding):
    def reset_parameters(self) -> None:
        # Rows that training never reaches then add little noise.
        nn.init.normal_(self.weight, std=0.1)


@lru_cache(maxsize=50_000)
def _features(word: Word) -> tuple[int, ...]:
    vectors = chive.load_vectors()
    script = unicodedata.name(word.text[-1], "?").split()[0]
    grammar = (
        word.tag,
        f"{word.form} {word.conjugation.partition('-')[0]}",
        script if word.is_content else word.norm,
        f"{word.pos} {word.form} {min(len(word.text), 4)}",
    )
    spelling = (word.lemma, word.lemma[-1], word.norm[:1])
    return (
        vectors.row(word.norm),
        vectors.row(word.last_part),
        *(zlib.crc32(f"{i}{value}".encode()) % _GRAMMAR_ROWS for i, value in enumerate(grammar)),
        *(zlib.crc32(f"{i}{value}".encode()) % _SPELLING_ROWS for i, value in enumerate(spelling)),
    )
