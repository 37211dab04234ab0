"""Merging profiles that are one group, cut by which of its pages a visitor happened to skip.

Take the pages in which two profiles differ. If visitors open them independently, as those of one
group do, then what each page tells about the side that a session is on adds up to no more than
there is to know: Σ I(page; side) ≤ H(side). The pages of two real groups go together, so each
tells it again, and the sum is larger.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from profiling.core.arrays import Floats
from profiling.core.hunc.landscape import Landscape, Prototype
from profiling.core.profiles import MAIN_SHARE

ONE_GROUP = 1.1
"""Σ I(page; side) / H(side) below which two profiles are one. Sampling adds a little to it."""


def merge_variants(landscape: Landscape, prototypes: Sequence[Prototype]) -> list[Prototype]:
    """Put the consensus of each pair of variants in its place, until none is left."""
    chosen = landscape.ordered(prototypes)
    while pairs := variant_pairs(landscape, chosen):
        members = landscape.partition(chosen).members
        unmerged, unions = dict(enumerate(chosen)), set()
        for one, other in pairs:
            if one in unmerged and other in unmerged:
                unions.add(landscape.consensus(np.concatenate([members[one], members[other]])))
                del unmerged[one], unmerged[other]
        chosen = landscape.ordered(unions.union(unmerged.values()))
    return chosen


def variant_pairs(landscape: Landscape, prototypes: Sequence[Prototype]) -> list[list[int]]:
    """The places of overlapping journeys that are one group, the clearest pair first."""
    table = _Table.of(landscape, prototypes)
    pairs = table.overlapping_pairs()
    ratios = table.information_ratios(pairs).round(9)
    order = np.argsort(ratios, kind="stable")
    return pairs[order[ratios[order] < ONE_GROUP]].tolist()


class _Table(NamedTuple):
    """A row for each profile, and a column for each page that is in any prototype."""

    holds: NDArray[np.bool_]  # whether its prototype holds the page
    opened: Floats  # how many of its sessions open the page
    sizes: Floats  # for each row, its sessions
    opened_by_all: Floats  # for each column

    @classmethod
    def of(cls, landscape: Landscape, prototypes: Sequence[Prototype]) -> _Table:
        pages = sorted({page for prototype in prototypes for page in prototype})
        columns = np.full(len(landscape.sessions.urls), len(pages))  # a spare one takes the rest
        columns[pages] = np.arange(len(pages))
        holds, opened = np.zeros((2, len(prototypes), len(pages) + 1))
        partition = landscape.partition(prototypes)
        for row, members in enumerate(partition.members):
            seen, counts = landscape.index.count_pages(members, landscape.weights)
            holds[row].put(columns.take(prototypes[row]), 1)
            opened[row].put(columns.take(seen), counts)
        sizes = partition.totals(landscape.weights)
        return cls(holds[:, :-1] > 0, opened[:, :-1], sizes, landscape.opened_anywhere[pages])

    def overlapping_pairs(self) -> NDArray[np.int64]:
        """Journeys that have sessions, and that share half of the shorter one's pages."""
        holds = self.holds.astype(np.float32)  # numpy multiplies only floats quickly
        lengths = holds.sum(axis=1)
        journeys = (lengths > 1) & (self.sizes > 0)
        overlap = holds @ holds.T >= np.minimum.outer(lengths, lengths) / 2
        return np.argwhere(np.triu(overlap & np.outer(journeys, journeys), 1))

    def information_ratios(self, pairs: NDArray[np.int64]) -> Floats:
        """Σ I(page; side) / H(side) of each pair, or infinity if it is to stay apart anyway."""
        ones, others = pairs.T
        # A column for each page in which each pair differs, and a row for each side.
        pair, page = np.nonzero(self.holds[ones] ^ self.holds[others])
        sides = pairs[pair].T
        counts, sizes = self.opened[sides, page], self.sizes[sides]
        count, size = counts.sum(axis=0), sizes.sum(axis=0)
        told = np.bincount(pair, _entropy(count, size) - _entropy(counts, sizes).sum(axis=0))
        ratios = told / _entropy(self.sizes[ones], self.sizes[ones] + self.sizes[others])
        # Beside just two pages, a third that few open and that belongs elsewhere is a new interest.
        beside_two = self.holds.sum(axis=1)[sides].min(axis=0) == 2
        foreign = (count < MAIN_SHARE * size) & (count < self.opened_by_all[page] / 2)
        ratios[pair[beside_two & foreign]] = np.inf
        return ratios


def _entropy(count: Floats, total: Floats) -> Floats:
    """Of `total` yes-or-no draws of which `count` are yes."""
    share = np.clip(count / total, 1e-15, 1 - 1e-15)
    return -total * (share * np.log(share) + (1 - share) * np.log1p(-share))
