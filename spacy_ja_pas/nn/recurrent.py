"""A residual BiLSTM over many short sequences, without padding."""

import heapq
from collections.abc import Sequence

import numpy
import torch
from torch import Tensor, nn

from .layers import Dropout, has_fast_kernels, take

# An extra input of this size, weighted -1, shuts every gate, and so wipes the state between two sequences.
_RESET = 1e4
_SHORTEST_ROW = 48
_ROW_COUNTS = (1, 2, 4, 8, 12, 16, 24, 32, 64, 128, 256)


class PackedBiLSTM(nn.Module):
    """Lays sequences end to end in rows of equal length. No state passes from one sequence to the next.

    torch's own packed sequences take a path several times slower on a CPU.
    """

    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(_ResettableLSTM(width) for _ in range(depth))
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(depth))
        self.dropout = Dropout()

    def forward(self, values: Tensor, lengths: Sequence[int]) -> Tensor:
        """values, and the result: [sum(lengths), width]."""
        places, steps, rows = _lay_out(lengths)
        index = torch.from_numpy(places).to(values.device)
        reset = values.new_full((steps * rows, 1), _RESET).index_fill_(0, index, 0)
        grid = values.new_zeros(steps * rows, values.shape[1]).index_copy(0, index, values)
        for layer, norm in zip(self.layers, self.norms, strict=True):
            with torch.autocast("cpu", torch.bfloat16, has_fast_kernels(grid)):
                output, _ = layer(torch.cat([grid, reset], 1).unflatten(0, (steps, rows)))
            grid = norm(grid.add(self.dropout(output.flatten(0, 1)), alpha=2))
        return take(grid, index)


class _ResettableLSTM(nn.LSTM):
    def __init__(self, width: int) -> None:
        super().__init__(width + 1, width // 2, bidirectional=True)

    def reset_parameters(self) -> None:
        super().reset_parameters()
        # Saturated gates pass no gradient, so training leaves these weights negative.
        with torch.no_grad():
            for name in ("weight_ih_l0", "weight_ih_l0_reverse"):
                self.get_parameter(name)[:, -1] = -1


def _lay_out(lengths: Sequence[int]) -> tuple[numpy.ndarray, int, int]:
    """Each element's place in a flattened [steps, rows] grid, and that grid's shape."""
    total = sum(lengths) + len(lengths)
    # torch keeps a compiled kernel for each shape of grid, so only a few shapes are used.
    most_rows = max(1, min(len(lengths), total // max(*lengths, _SHORTEST_ROW)))
    rows = max(count for count in _ROW_COUNTS if count <= most_rows)
    filled = [(0, row) for row in range(rows)]
    firsts = [0] * len(lengths)
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        used, row = filled[0]
        firsts[i] = used * rows + row
        heapq.heapreplace(filled, (used + lengths[i] + 1, row))
    counts = numpy.array(lengths)
    within = numpy.arange(counts.sum()) - numpy.repeat(counts.cumsum() - counts, counts)
    steps = max(filled)[0] - 1
    grain = max(8, 2 ** (steps.bit_length() - 3))  # four lengths to an octave
    return numpy.repeat(firsts, counts) + within * rows, steps + -steps % grain, rows
