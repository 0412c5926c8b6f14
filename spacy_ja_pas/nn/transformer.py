"""A pretrained Hugging Face encoder in front of the BiLSTM."""

from collections.abc import Iterator, Sequence
from itertools import islice

import torch
from spacy_alignments import get_alignments
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from torch import Tensor, nn

from ..text.words import Word
from .encoder import BiLSTMEncoder
from .layers import Pretrained, take

# A longer sentence is read in windows, so that no window passes 512 pieces at four pieces a character.
_WINDOW_CHARACTERS = 125
_WINDOWS_AT_ONCE = 16


class TransformerEncoder(BiLSTMEncoder):
    """Adds each word's first and last piece to its own features, since pieces often straddle two words."""

    def __init__(self, name: str, width: int, depth: int, frozen_layers: int, rate_scale: float) -> None:
        super().__init__(width, depth)
        loaded = huggingface_from_pretrained(name, {}, {})
        self.tokenizer = loaded.tokenizer
        self.pretrained = Pretrained(loaded.transformer, rate_scale)
        self.from_pieces = nn.Linear(2 * loaded.transformer.config.hidden_size, width, bias=False)
        layers = next(module for module in loaded.transformer.modules() if isinstance(module, nn.ModuleList))
        for module in (loaded.transformer.get_input_embeddings(), *layers[:frozen_layers]):
            module.requires_grad_(False)
        if frozen_layers and hasattr(loaded.transformer, "embeddings"):
            loaded.transformer.embeddings.requires_grad_(False)  # or gradients would still flow down to them

    def embed(self, sentences: Sequence[Sequence[Word]], marks: Tensor | None) -> Tensor:
        commas = iter([0] * sum(map(len, sentences)) if marks is None else marks.int().tolist())
        windows = [w for words in sentences for w in _windows(words, list(islice(commas, len(words))))]
        vectors: dict[int, Tensor] = {}
        by_length = sorted(range(len(windows)), key=lambda at: len(windows[at]))
        for first in range(0, len(windows), _WINDOWS_AT_ONCE):
            numbers = by_length[first : first + _WINDOWS_AT_ONCE]
            vectors.update(zip(numbers, self._read([windows[at] for at in numbers]), strict=True))
        pieces = torch.cat([vectors[at] for at in range(len(windows))])
        return super().embed(sentences, marks) + self.from_pieces(pieces)

    def _read(self, windows: list[list[tuple[str, str]]]) -> Iterator[Tensor]:
        """For each window, [words, 2 * hidden]."""
        texts = ["".join(word + comma for word, comma in window) for window in windows]
        batch = self.tokenizer(texts, padding=True, truncation=True, max_length=512, return_tensors="pt")
        states = self.pretrained.module(**batch.to(self.from_pieces.weight.device)).last_hidden_state
        special = set(self.tokenizer.all_special_tokens)
        for window, ids, state in zip(windows, batch["input_ids"].tolist(), states, strict=True):
            # By text, not by offsets, which tokenizers that segment words first do not give.
            tokens = self.tokenizer.convert_ids_to_tokens(ids)
            pieces = ["" if token in special else self.tokenizer.convert_tokens_to_string([token]) for token in tokens]
            aligned, _ = get_alignments([text for pair in window for text in pair], pieces)
            ends = [(found[0], found[-1]) if found else (0, 0) for found in aligned[::2]]
            yield take(state, torch.tensor(ends, device=state.device)).flatten(1)


def _windows(words: Sequence[Word], commas: list[int]) -> Iterator[list[tuple[str, str]]]:
    window: list[tuple[str, str]] = []
    size = 0
    for word, comma in zip(words, commas, strict=True):
        if window and size + len(word.text) > _WINDOW_CHARACTERS:
            yield window
            window, size = [], 0
        window.append((word.text, "、" * comma))
        size += len(word.text) + comma
    yield window
