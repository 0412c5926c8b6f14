"""The best score of every subtree, which tells the search exactly what the Reduces still to come can score."""

import numpy
from numpy.lib.stride_tricks import as_strided


class Chart:
    """For [dependent, head] scores that rule out leftward heads. A Reduce scores the same whatever the order."""

    def __init__(self, arcs: numpy.ndarray) -> None:
        size = len(arcs)
        self.arcs = arcs
        # from_start[i, w] and to_end[j, w] score the best subtree of w + 1 bunsetsu that starts at i, or ends at j.
        padded = numpy.full((size, size + 1), -numpy.inf, arcs.dtype)
        from_start, to_end = padded[:, :size], numpy.zeros_like(arcs)
        from_start[:, 0] = 0
        self._split = numpy.zeros((size, size), int)
        row, column = arcs.strides
        for width in range(1, size):
            into_root = as_strided(arcs[:, width:], (size - width, width), (row + column, row))
            totals = from_start[:-width, :width] + into_root + to_end[width:, width - 1 :: -1]
            self._split[:-width, width] = totals.argmax(1)
            from_start[:-width, width] = to_end[width:, width] = totals.max(1)
        self._subtrees = padded.ravel()[: size * size].reshape(size, size)  # [start, end]: row i slides i to the right
        self._ahead: dict[tuple[int, ...], numpy.ndarray] = {(): self._subtrees[:, -1]}

    def best_tree(self) -> list[int]:
        heads = [-1] * len(self.arcs)
        spans = [(0, len(heads) - 1)]
        for start, end in spans:
            if start < end:
                dependent = start + int(self._split[start, end - start])
                heads[dependent] = end
                spans += [(start, dependent), (dependent + 1, end)]
        return heads

    def ahead(self, roots: tuple[int, ...]) -> numpy.ndarray:
        """For a stack with these roots and for each front, the most that the remaining arcs can score."""
        if roots not in self._ahead:
            # Trees that have changed places are reduced together.
            below = next(at for at in reversed(range(len(roots))) if max(roots[:at], default=-1) < min(roots[at:]))
            totals = sum((self.arcs[root] for root in roots[below:]), self.ahead(roots[:below]))
            (heads,) = (totals > -numpy.inf).nonzero()
            self._ahead[roots] = (self._subtrees.take(heads, 1) + totals[heads]).max(1, initial=-numpy.inf)
        return self._ahead[roots]
