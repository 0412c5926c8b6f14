"""Small pieces that both networks use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy
import torch
from torch import Tensor, nn
from torch.nn import functional

IMPOSSIBLE = -1e4  # a logit; finite, so that a fully masked row gives no NaN
_HAS_ONEDNN_BFLOAT16 = torch.backends.mkldnn.is_available() and torch.cpu._is_avx512_bf16_supported()
_MOST_PADDED_ROWS = 1024
_NARROWEST_PADDED = 64


def has_fast_kernels(values: Tensor) -> bool:
    """Whether these are on a CPU for which oneDNN has bfloat16, and its fastest float32 too."""
    return _HAS_ONEDNN_BFLOAT16 and values.is_cpu


@contextmanager
def bfloat16_products() -> Iterator[None]:
    """Has such a CPU round the factors of every matrix product, which halves the time of a training step."""
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("medium" if _HAS_ONEDNN_BFLOAT16 else before)
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)


class Linear(nn.Linear):
    """Predicts through oneDNN: up to twice as fast as torch's default, and a row gets the same bits in any batch."""

    def forward(self, values: Tensor) -> Tensor:
        rows = values.shape[0]
        is_paddable = 0 < rows <= _MOST_PADDED_ROWS and self.out_features >= _NARROWEST_PADDED
        if not (is_paddable and has_fast_kernels(values) and torch.is_inference_mode_enabled()):
            return functional.linear(values, self.weight, self.bias)
        # It compiles and keeps a kernel for each shape, so only a few are used.
        padded = functional.pad(values, (0, 0, 0, -rows % (8 if rows <= 32 else 64)))
        return torch.ops.mkldnn._linear_pointwise(padded, self.weight, self.bias, "none", [], "")[:rows]


class Dropout(nn.Dropout):
    """Dropout from uniform noise, which a CPU draws several times faster than torch's Bernoulli noise."""

    def forward(self, values: Tensor) -> Tensor:
        if not self.training or not self.p:
            return values
        return values * torch.rand_like(values).ge_(self.p).div_(1 - self.p)


class Gelu(nn.Module):
    """torch's own compiles and keeps a kernel for each shape of input, so memory would grow for a long time."""

    def forward(self, values: Tensor) -> Tensor:
        return values * torch.special.ndtr(values)


class Pretrained(nn.Module):
    """Marks a part that keeps its weights when training starts from scratch, and learns more slowly."""

    def __init__(self, module: nn.Module, rate_scale: float, *, is_adapted: bool = False) -> None:
        super().__init__()
        self.module = module
        self.is_adapted = is_adapted  # only its adapters learn, and only they are saved
        self.rate_scale = rate_scale


def on_device(value: Any, device: torch.device) -> Any:
    """Arrays become tensors, inside tuples too. Inputs are prepared as arrays, which pass cheaply between processes."""
    if isinstance(value, numpy.ndarray):
        return torch.from_numpy(value).to(device, non_blocking=True)
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(on_device(part, device) for part in value)
    return value


def projection(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(Linear(inputs, outputs), Gelu(), Dropout())


def padded_ranges(starts: Tensor, counts: Tensor) -> tuple[Tensor, Tensor]:
    """Indices and mask, both [ranges, longest], that gather consecutive rows of a flat tensor."""
    steps = torch.arange(max(1, int(counts.max())), device=counts.device)
    mask = steps < counts[:, None]
    return (starts[:, None] + steps) * mask, mask


def padded_groups(counts: Tensor) -> tuple[Tensor, Tensor]:
    return padded_ranges(counts.cumsum(0) - counts, counts)


def take(values: Tensor, index: Tensor) -> Tensor:
    """`values[index]`, with a much faster backward pass."""
    return values.index_select(0, index.flatten()).unflatten(0, index.shape)


def buckets(sizes: Tensor, edges: Sequence[int]) -> Tensor:
    return torch.bucketize(sizes, torch.tensor(edges, device=sizes.device))


class ArcScorer(nn.Module):
    """How likely each unit of a sentence is to be the head of each other."""

    _DISTANCES = (-3, -1, 0, 1, 2, 3, 4, 6, 9, 14)

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.dependent = projection(width, hidden)
        self.head = projection(width, hidden)
        self.bilinear = Linear(hidden, hidden)
        self.distance = Linear(hidden, len(self._DISTANCES) + 1)

    def forward(self, units: Tensor, index: Tensor, allowed: Tensor) -> Tensor:
        """units: [units, width]; index: [sentences, n]; allowed, and the log-probabilities: [sentences, n, n]."""
        dependents, heads = self.dependent(units), self.head(units)
        scores = take(self.bilinear(dependents), index) @ take(heads, index).mT / heads.shape[-1] ** 0.25
        steps = torch.arange(index.shape[1], device=index.device)
        distance = buckets(steps - steps[:, None], self._DISTANCES).expand_as(scores)
        scores = scores + take(self.distance(dependents), index).gather(2, distance)
        return scores.masked_fill(~allowed, IMPOSSIBLE).log_softmax(-1)
