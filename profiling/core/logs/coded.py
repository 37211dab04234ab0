"""A text column that holds each value once, so that work on text is done once for each value."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl


@dataclass(frozen=True)
class Coded:
    """Row `i` holds `values[codes[i]]`. The values are distinct, and a missing one is empty."""

    codes: np.ndarray
    values: pl.Series

    @classmethod
    def repeated(cls, value: str, rows: int) -> "Coded":
        return cls(np.zeros(rows, np.int32), pl.Series([value], dtype=pl.String))

    @classmethod
    def merged(cls, codes: np.ndarray, values: pl.Series) -> "Coded":
        """From values that may repeat."""
        if values.n_unique() == len(values):
            return cls(codes, values)
        from profiling.core.groups import group_by  # pages load this module without numba

        # In order of first appearance, which unlike the hashes is the same in every polars version.
        merged, kept = group_by(values.hash().to_numpy())
        return cls(merged.take(codes), values.gather(kept))

    @classmethod
    def concat(cls, parts: Sequence["Coded"]) -> "Coded":
        firsts = np.cumsum([0, *(len(part.values) for part in parts)]).tolist()
        codes = [part.codes + first for part, first in zip(parts, firsts, strict=False)]
        values = pl.concat([part.values.alias("") for part in parts])
        return cls.merged(np.concatenate(codes), values)

    def decoded(self) -> pl.Series:
        return self.values.gather(self.codes)

    def take(self, rows: np.ndarray) -> "Coded":
        return Coded(self.codes[rows], self.values)

    def fits(self, test: pl.Series) -> np.ndarray:
        """For each row, the outcome of a test of the values."""
        return test.to_numpy().take(self.codes)

    def patched(self, rows: np.ndarray, other: "Coded") -> "Coded":
        """The column with another's values in the rows that a mask picks."""
        if not rows.any():
            return self
        values = pl.concat([self.values.alias(""), other.values.alias("")])
        codes = np.where(rows, other.codes + len(self.values), self.codes)
        return Coded.merged(codes, values)

    def renamed(self, values: pl.Series) -> "Coded":
        """The column with `values` in place of its own. Those that are now equal become one.

        >>> letters = Coded(np.arange(3), pl.Series(["a", "A", "b"]))
        >>> letters.renamed(letters.values.str.to_lowercase()).codes.tolist()
        [0, 0, 1]
        """
        return Coded.merged(self.codes, values)
