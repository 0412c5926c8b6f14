"""A pretrained Hugging Face encoder in front of the BiLSTM."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy
import torch
from spacy_alignments import get_alignments
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import get_torch_default_device
from torch import Tensor, nn
from transformers.utils import logging

from ..text.words import Word
from .batching import GPU_ROOM, similar_lengths
from .encoder import BiLSTMEncoder, WordInputs
from .layers import Pretrained, take

# A longer sentence is read in windows, so that no window passes 512 pieces at four pieces a character.
_WINDOW_CHARACTERS = 125
_MASKED_PIECES = 0.03  # in training
MOST_PADDING = 64  # in pieces; about what one more pass through the weights costs


def load_transformer(name: str, frozen_layers: int, dropped_layers: int = 0) -> tuple[Any, Any]:
    """The tokenizer and the model, with its lowest layers frozen and its highest left out."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # it would list the pretraining head as unexpected
    try:
        loaded = huggingface_from_pretrained(name, {}, {})
    except (OSError, ValueError) as error:
        raise OSError(
            f"Cannot load the transformer {name}. It is downloaded from Hugging Face at first use, so connect to the "
            f"network once, or set HF_HOME to a cache that holds it. The cause: {error}"
        ) from error
    finally:
        logging.set_verbosity(verbosity)
    model = loaded.transformer
    layers = next(module for module in model.modules() if isinstance(module, nn.ModuleList))
    del layers[max(1, len(layers) - dropped_layers) :]
    model.config.num_hidden_layers = len(layers)
    if frozen_layers:
        # All that is below them too, or gradients would still flow down through them.
        for module in (getattr(model, "embeddings", model.get_input_embeddings()), *layers[:frozen_layers]):
            module.requires_grad_(False)
    return loaded.tokenizer, model


def _adapt(transformer: Any, rank: int) -> None:
    """Gives low-rank adapters to the layers that are not frozen, and freezes the rest."""
    from peft import LoraConfig, inject_adapter_in_model  # it takes a second to import

    transformer.pooler = None
    linear = (name for name, module in transformer.named_modules() if isinstance(module, nn.Linear))
    targets = [name for name in linear if transformer.get_submodule(name).weight.requires_grad]
    if _has_bfloat16():
        transformer.to(torch.bfloat16)
    inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), transformer)
    for name in targets:
        layer = transformer.get_submodule(name)
        # Small steps are lost in bfloat16, so the adapters are kept in float32 and autocast converts them.
        layer.lora_A.float()
        layer.lora_B.float()
        layer.cast_input_dtype_enabled = False


def _has_bfloat16() -> bool:
    if get_torch_default_device().type == "cuda":
        return torch.cuda.is_bf16_supported()
    return torch.cpu._is_avx512_bf16_supported()


class PieceInputs(NamedTuple):
    groups: tuple[tuple[Any, Any], ...]  # of windows of about one length: ids and mask, both [windows, pieces]
    ends: Any  # [words, 2]: each one's first and last piece, numbered through all the groups


class TransformerEncoder(BiLSTMEncoder):
    """Adds each word's first and last piece to its own features, since pieces often straddle two words."""

    def __init__(
        self,
        name: str,
        width: int,
        depth: int,
        spelling_rows: int,
        *,
        frozen_layers: int,
        dropped_layers: int,
        rate_scale: float,
        segment_characters: int,
        adapter_rank: int,
    ) -> None:
        super().__init__(width, depth, spelling_rows)
        self.segment_characters = segment_characters
        self.tokenizer, transformer = load_transformer(name, frozen_layers, dropped_layers)
        transformer.get_input_embeddings().requires_grad_(False)
        if adapter_rank:
            _adapt(transformer, adapter_rank)
        self.pretrained = Pretrained(transformer, rate_scale, is_adapted=bool(adapter_rank))
        self.from_pieces = nn.Linear(2 * transformer.config.hidden_size, width, bias=False)
        self._spellings: dict[int, str] = dict.fromkeys(self.tokenizer.all_special_ids, "")

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.pretrained.train(mode and self.from_pieces.weight.is_cuda)  # its dropout is slow on a CPU
        return self

    def prepare(self, sentences: Sequence[Sequence[Word]], marks: numpy.ndarray | None = None) -> tuple[Any, ...]:
        commas = iter([0] * sum(map(len, sentences)) if marks is None else marks.astype(int).tolist())
        longest = max(_WINDOW_CHARACTERS, self.segment_characters)
        windows = [w for words in sentences for w in _windows(words, list(islice(commas, len(words))), longest)]
        texts = ["".join(word + comma for word, comma in window) for window in windows]
        ids = self.tokenizer(texts, truncation=True, max_length=512)["input_ids"]
        room = GPU_ROOM if self.from_pieces.weight.is_cuda else 1
        groups, ends, first = [], {}, 0
        for numbers in similar_lengths([len(row) for row in ids], MOST_PADDING, room):
            padded = self.tokenizer.pad({"input_ids": [ids[at] for at in numbers]}, return_tensors="np")
            groups.append((padded["input_ids"], padded["attention_mask"]))
            for at in numbers:
                ends[at] = first + self._ends(windows[at], ids[at])
                first += padded["input_ids"].shape[1]
        pieces = PieceInputs(tuple(groups), numpy.concatenate([ends[at] for at in range(len(windows))]))
        return *super().prepare(sentences, marks), pieces

    def forward(self, words: WordInputs, pieces: PieceInputs) -> Tensor:  # type: ignore[override]
        states = torch.cat([self._read(*group).flatten(0, 1) for group in pieces.groups])
        return super().forward(words, self.from_pieces(take(states, pieces.ends).flatten(1).float()))

    def _ends(self, window: list[tuple[str, str]], ids: list[int]) -> numpy.ndarray:
        """Found by text, not by offsets, which tokenizers that segment words first do not give."""
        for piece in set(ids).difference(self._spellings):
            self._spellings[piece] = self.tokenizer.convert_tokens_to_string(
                self.tokenizer.convert_ids_to_tokens([piece])
            )
        aligned, _ = get_alignments([text for pair in window for text in pair], [self._spellings[at] for at in ids])
        return numpy.array([(found[0], found[-1]) if found else (0, 0) for found in aligned[::2]])

    def _read(self, ids: Tensor, mask: Tensor) -> Tensor:
        transformer = self.pretrained.module
        if self.training and self.tokenizer.mask_token_id is not None:
            ids = ids.masked_fill(
                torch.rand(ids.shape, device=ids.device) < _MASKED_PIECES, self.tokenizer.mask_token_id
            )
        with torch.autocast(ids.device.type, torch.bfloat16, transformer.dtype == torch.bfloat16):
            return transformer(input_ids=ids, attention_mask=mask).last_hidden_state


def _windows(words: Sequence[Word], commas: list[int], longest: int) -> Iterator[list[tuple[str, str]]]:
    window: list[tuple[str, str]] = []
    size = 0
    for word, comma in zip(words, commas, strict=True):
        if window and size + len(word.text) > longest:
            yield window
            window, size = [], 0
        window.append((word.text, "、" * comma))
        size += len(word.text) + comma
    yield window
