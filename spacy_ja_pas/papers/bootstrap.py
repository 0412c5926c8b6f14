"""Figures that are shares of right answers, with intervals from resampling the documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy

from ..training.figures import Checks

_RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    value: float
    resampled: numpy.ndarray

    def __sub__(self, other: "Estimate") -> "Estimate":
        return Estimate(self.value - other.value, self.resampled - other.resampled)

    def __str__(self) -> str:
        """In percent, with the 95% interval."""
        low, high = numpy.percentile(self.resampled, [2.5, 97.5])
        return f"{100 * self.value:.1f} ({100 * low:.1f} to {100 * high:.1f})"


def estimates(documents: Sequence[Checks], names: Sequence[str]) -> dict[str, Estimate]:
    """Any two calls on as many documents draw the same resamples, so their differences are paired."""
    right, counted = numpy.zeros((2, len(documents), len(names)))
    for row, checks in enumerate(documents):
        for name, hit in checks:
            if name in names:
                right[row, names.index(name)] += hit
                counted[row, names.index(name)] += 1
    size = len(documents)
    draws = numpy.random.default_rng(0).multinomial(size, numpy.full(size, 1 / size), _RESAMPLES)
    weights = numpy.vstack([numpy.ones(size), draws])
    shares = weights @ right / numpy.maximum(1, weights @ counted)
    return {name: Estimate(column[0], column[1:]) for name, column in zip(names, shares.T, strict=True)}
