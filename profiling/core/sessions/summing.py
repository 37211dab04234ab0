"""Adding up the frames of many days without holding them all."""

from collections.abc import Callable, Iterable

import polars as pl

MOST_UNSUMMED_ROWS = 500_000


class RunningSum:
    """`add_up` merges the rows that have the same keys. It is given its own results again."""

    def __init__(
        self, add_up: Callable[[pl.DataFrame], pl.DataFrame], frames: Iterable[pl.DataFrame] = ()
    ) -> None:
        self._add_up, self._room = add_up, MOST_UNSUMMED_ROWS
        self._frames: list[pl.DataFrame] = []
        for frame in frames:
            self.add(frame)

    def add(self, frame: pl.DataFrame) -> None:
        if frame.is_empty():
            return
        self._frames.append(frame)
        self._room -= len(frame)
        if self._room < 0:
            self._frames = [self._sum()]
            self._room = max(MOST_UNSUMMED_ROWS, len(self._frames[0]))

    def total(self) -> pl.DataFrame | None:
        """None if there were no rows."""
        return self._sum() if self._frames else None

    def _sum(self) -> pl.DataFrame:
        return self._add_up(pl.concat(self._frames, how="diagonal_relaxed"))
