"""Whether a cell stands for a group of its own, or only for the odd sessions of another's group.

A busy group's sessions vary, and those that happen to skip one page and add another seed cells
of their own. Splitting such sessions off describes the two cells' pages no more briefly than one
cell would, once the cost of saying which cell each session belongs to is paid.
"""

import math

from profiling.core.compiled import inner
from profiling.core.streams.cells import slot_of
from profiling.core.streams.layout import Record

LEAST_GAIN = 0.6  # nats for each session of the smaller cell
CHANCE_GAIN = 2.0  # nats in all


@inner
def is_variant(cell: Record, other: Record, ratio: float) -> bool:
    """`ratio` is how many times as busy the other cell is."""
    part = 1 / (1 + ratio)
    needed = _entropy(part) + part * (LEAST_GAIN + CHANCE_GAIN / cell["evidence"])
    gain = 0.0
    for slot in range(cell["size"]):
        share = cell["counts"][slot] / cell["evidence"]
        gain += _information(share, _share(other, cell["pages"][slot]), part)
        if gain >= needed:  # no page takes anything away
            return False
    for slot in range(other["size"]):
        page = other["pages"][slot]
        if slot_of(cell, page) >= cell["size"]:
            gain += _information(_share(cell, page), _share(other, page), part)
    return gain < needed


@inner
def _information(share: float, other_share: float, part: float) -> float:
    """What knowing a session's cell says about whether it holds a page."""
    apart = part * _entropy(share) + (1 - part) * _entropy(other_share)
    return _entropy(part * share + (1 - part) * other_share) - apart


@inner
def _entropy(share: float) -> float:
    if share <= 0 or share >= 1:
        return 0.0
    return -share * math.log(share) - (1 - share) * math.log(1 - share)


@inner
def _share(cell: Record, page: int) -> float:
    slot = slot_of(cell, page)
    return cell["counts"][slot] / cell["evidence"] if slot < cell["used"] else 0.0
