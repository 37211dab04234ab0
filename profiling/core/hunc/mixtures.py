"""Parting profiles that are two groups: the reverse of merging variants.

When two groups are of like size, the pages of both are main pages. A prototype that holds them all
explains more than either group's own, so it is chosen first, although nobody visits like that.
"""

from collections.abc import Sequence

import numpy as np

from profiling.core.arrays import Ints
from profiling.core.hunc.landscape import Landscape, Prototype
from profiling.core.profiles import MAIN_SHARE

SELDOM = 0.1
"""Two pages exclude each other if less than this share of one's sessions open the other."""


def part_mixtures(landscape: Landscape, prototypes: Sequence[Prototype]) -> list[Prototype]:
    """Put the two halves of each mixture in its place."""
    parted: set[Prototype] = set()
    for prototype, members in zip(prototypes, landscape.partition(prototypes).members, strict=True):
        parted.update(_halves(landscape, members) or [prototype])
    return landscape.ordered(parted)


def _halves(landscape: Landscape, members: Ints) -> list[Prototype]:
    """Of the sessions with and without the lightest main page, if that excludes another."""
    index, weights = landscape.index, landscape.weights
    pages, counts = index.count_pages(members, weights, MAIN_SHARE)
    # Two pages that more sessions open must often be opened together.
    if np.count_nonzero(counts <= (1 - MAIN_SHARE + SELDOM) * weights.take(members).sum()) < 2:
        return []
    opens = np.isin(members, index.holders_of(pages[counts.argmin()]), kind="table")
    beside = index.count_pages(members[opens], weights, SELDOM).pages
    if set(beside.tolist()).issuperset(pages.tolist()):
        return []
    return [landscape.consensus(members[opens]), landscape.consensus(members[~opens])]
