"""Grouping rows by integer keys in one pass."""

import numpy as np

from profiling.core.compiled import kernel

ODD = 0x1E3779B97F4A7C15
"""Multiplying by it scatters a number over 64 bits, and gives no two numbers one result."""


def group_by(*keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's group, numbered as they first appear, and each group's first row.

    >>> groups, firsts = group_by(np.array([7, 3, 7, 7]), np.array([0, 0, 0, 1]))
    >>> groups.tolist(), firsts.tolist()
    ([0, 1, 0, 2], [0, 1, 3])
    """
    combined = keys[0].astype(np.int64)
    for key in keys[1:]:
        combined *= ODD
        combined += key
    return _number(combined)


@kernel
def _number(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    groups, firsts = np.empty(len(keys), np.int32), np.empty(len(keys), np.int32)
    bits = 4
    while 1 << bits < 1.3 * len(keys):
        bits += 1
    slots = np.zeros(1 << bits, np.int32)  # a group's first row, plus one
    count = 0
    for row, key in enumerate(keys):
        slot = np.int64(np.uint64(key ^ key >> 29) * np.uint64(ODD) >> np.uint64(64 - bits))
        while slots[slot] and keys[slots[slot] - 1] != key:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot]:
            groups[row] = groups[slots[slot] - 1]
        else:
            slots[slot], groups[row], firsts[count] = row + 1, count, row
            count += 1
    return groups, firsts[:count]
