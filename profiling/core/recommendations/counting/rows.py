"""A sparse table that kernels can read."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from profiling.core.arrays import Ints, Offsets, Singles


class Rows(NamedTuple):
    """Row r has the cells from `bounds[r]` to `bounds[r + 1]`."""

    bounds: Offsets
    columns: Ints
    values: Singles


def lay_rows(rows: NDArray[Any], columns: NDArray[Any], values: NDArray[Any], height: int) -> Rows:
    """From cells in any order."""
    order = np.argsort(rows, kind="stable")
    bounds = rows[order].searchsorted(np.arange(height + 1))
    return Rows(bounds, columns[order].astype(np.int32), values[order].astype(np.float32))


def commonest_pairs(rows: Ints, columns: Ints, height: int, kept: int) -> Rows:
    """How often each row was paired with a column, for at most `kept` columns in a row.

    >>> found = commonest_pairs(np.array([0, 0, 0, 1]), np.array([4, 7, 7, 4]), height=2, kept=1)
    >>> found.columns.tolist(), found.values.tolist()
    ([7, 4], [2.0, 1.0])
    """
    width = int(columns.max(initial=0)) + 1
    pairs, counts = np.unique(rows.astype(np.int64) * width + columns, return_counts=True)
    paired_rows, paired_columns = np.divmod(pairs, width)
    places = np.arange(len(pairs)) - paired_rows.searchsorted(paired_rows)
    best = np.lexsort((-counts, paired_rows))[places < kept]
    return lay_rows(paired_rows[best], paired_columns[best], counts[best], height)
