"""Grouping rows by integer keys in one pass."""

import numpy as np

from profiling.core.arrays import Ints
from profiling.core.compiled import kernel

ODD = 0x1E3779B97F4A7C15
"""Multiplying by it scatters a number over 64 bits, and gives no two numbers one result."""
SLOTS_A_ROW = 1.3
"""At least. A fuller hash table is slow to search."""


def group_by(*keys: np.ndarray) -> tuple[Ints, Ints]:
    """Each row's group, numbered as they first appear, and each group's first row.

    Several keys are mixed into 64 bits, so two unlike rows meet by a chance of about 2⁻⁶⁴.

    >>> groups, firsts = group_by(np.array([7, 3, 7, 7]), np.array([0, 0, 0, 1]))
    >>> groups.tolist(), firsts.tolist()
    ([0, 1, 0, 2], [0, 1, 3])
    """
    combined = keys[0].astype(np.int64)
    for key in keys[1:]:
        combined *= ODD
        combined += key
    bits = int(SLOTS_A_ROW * len(combined) + 1).bit_length()
    groups, firsts = np.empty(len(combined), np.int32), np.empty(len(combined), np.int32)
    count = _number(combined, bits, np.zeros(1 << bits, np.int32), groups, firsts)
    return groups, firsts[:count]


@kernel
def _number(keys: np.ndarray, bits: int, slots: Ints, groups: Ints, firsts: Ints) -> int:
    """By linear probing. A slot holds a group's first row plus one, or 0 while it is free."""
    count = 0
    for row in range(len(keys)):
        key = keys[row]
        slot = ((key ^ (key >> 29)) * ODD >> (64 - bits)) & (len(slots) - 1)
        while slots[slot] and keys[slots[slot] - 1] != key:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot]:
            groups[row] = groups[slots[slot] - 1]
        else:
            slots[slot], groups[row], firsts[count] = row + 1, count, row
            count += 1
    return count
