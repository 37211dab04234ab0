"""Adding up the rows that have equal keys.

Sorting plain numbers is several times quicker than grouping in a data frame, so the keys and the
row's position are packed into one.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from profiling.core.totals.shelves import Columns

KEY_BITS = 63


def add_up(rows: Columns, keys: Sequence[str], counts: Sequence[str]) -> Columns:
    """A row for each distinct key, in order of key. A key's numbers are below 2³¹.

    >>> rows = {"page": np.array([7, 3, 7]), "views": np.array([1, 2, 4])}
    >>> {name: column.tolist() for name, column in add_up(rows, ["page"], ["views"]).items()}
    {'page': [3, 7], 'views': [2, 5]}
    """
    order = order_by([rows[name] for name in keys])
    return add_up_sorted({name: rows[name].take(order) for name in (*keys, *counts)}, keys, counts)


def add_up_sorted(rows: Columns, keys: Sequence[str], counts: Sequence[str]) -> Columns:
    """The same, for rows that are in order of key."""
    is_last = np.zeros(len(rows[keys[0]]), np.bool_)
    is_last[-1:] = True
    for name in keys:
        is_last[:-1] |= rows[name][:-1] != rows[name][1:]
    ends = np.flatnonzero(is_last)
    sums = {name: np.diff(rows[name].cumsum().take(ends), prepend=0) for name in counts}
    return {name: rows[name].take(ends) for name in keys} | sums


def order_by(keys: Sequence[NDArray[Any]]) -> NDArray[np.int64]:
    """Like `np.lexsort`, but with the weightiest key first.

    The last keys that fit one number are sorted first, and those left `waiting` in another round.
    """
    packed = np.arange(len(keys[0]))
    used = position_bits = len(packed).bit_length()
    waiting = list(keys) if len(packed) else []
    while waiting:
        low = waiting[-1].min()
        bits = int(waiting[-1].max() - low).bit_length()
        if used + bits > KEY_BITS:
            break
        packed |= np.left_shift(waiting.pop() - low, used, dtype=np.int64)
        used += bits
    packed.sort()
    order = packed & ((1 << position_bits) - 1)
    return order.take(order_by([key.take(order) for key in waiting])) if waiting else order
