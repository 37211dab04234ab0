"""A measured figure, for the evaluations that give it and the pages that show it."""

from typing import NamedTuple


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"
