"""Points in a box, and the weighted sums over them that the search and the extraction need.

Since |x − c|² = |x|² − 2c·x + |c|², both the weights and their sums are matrix products with the
points' powers (1, x, |x|²), which is several times quicker than taking the distances.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from profiling.core.arrays import Floats

Cells = NDArray[np.floating[Any]]
"""A row for each centre and a column for each point, as precise as the points are."""
LEAST_EXPONENT = -60
"""`exp` is many times slower on results that underflow."""


class Moments(NamedTuple):
    """For each row of weights."""

    masses: Floats  # their sum
    means: Floats
    spreads: Floats  # the mean squared distance from that mean


@dataclass(frozen=True)
class Cloud:
    """The box runs from 0 to `widths`, the longest of which is 1. Strays may lie outside it."""

    points: NDArray[np.floating[Any]]
    widths: Floats
    least_scale: float

    @property
    def dimensions(self) -> int:
        return len(self.widths)

    def heights(self, scales: Floats) -> Floats:
        """The peak of a Gaussian of each scale, as a multiple of an even spread over the box."""
        return self.widths.prod() / (2 * np.pi * scales) ** (self.dimensions / 2)

    def bells(self, centres: Floats, scales: Floats, peaks: Floats | float = 1.0) -> Cells:
        """The robust weights, exp(−d²/2σ²), times the peaks."""
        factors = np.empty((len(centres), self.dimensions + 2), self.points.dtype)
        factors[:, 0] = np.log(peaks) - (centres**2).sum(axis=1) / (2 * scales)
        factors[:, 1:-1] = centres / scales[:, None]
        factors[:, -1] = -1 / (2 * scales)
        exponents = factors @ self._powers
        return np.exp(exponents.clip(LEAST_EXPONENT, np.inf, out=exponents), out=exponents)

    def moments(self, weights: Cells) -> Moments:
        sums = (weights @ self._powers.T).astype(np.float64)
        masses = sums[:, 0] + 1e-100
        means = sums[:, 1:-1] / masses[:, None]
        return Moments(masses, means, sums[:, -1] / masses - (means**2).sum(axis=1))

    @cached_property
    def _powers(self) -> Cells:
        columns = self.points.T
        return np.vstack([np.ones_like(columns[0]), columns, (columns**2).sum(axis=0)]).copy("C")
