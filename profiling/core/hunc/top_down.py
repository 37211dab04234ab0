"""The paper's hierarchy: find broad profiles, and mine the sessions of each again (section 5)."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from profiling.core.hunc.branches import Branch, only
from profiling.core.hunc.landscape import Landscape, Prototype, kind_of
from profiling.core.hunc.refinement import prune
from profiling.core.hunc.variants import variant_pairs
from profiling.core.profiles import JOURNEY, LANDING
from profiling.core.progress import Progress, quiet

APART, NARROWER = 0.1, 0.3
"""Niches are apart at level 1 below this cosine, and below so much more at each lower level."""

Search = Callable[[Landscape, list[Prototype]], list[Prototype]]
"""UNC on a part of the sessions, given the niches of the whole."""


def top_down(
    landscape: Landscape, niches: list[Prototype], search: Search, progress: Progress = quiet
) -> tuple[list[Prototype], list[Branch]]:
    """The final prototypes and the branches above them, given the niches of all the sessions.

    Niches of one page stay out of the recursion: the home page would gather every session.
    """
    recursion = _Recursion(search, progress)
    branches = recursion.split(landscape, _of_kind(JOURNEY, niches), level=1)
    branches += recursion.add_leaves(_of_kind(LANDING, niches))
    # A group that was cut in two above is found in both branches. The fitter branch keeps it.
    found = list(recursion.leaves)
    again = {found[later] for _, later in variant_pairs(landscape, found)}
    kept = prune(landscape, landscape.ordered(set(found) - again))
    numbers = {recursion.leaves[prototype]: number for number, prototype in enumerate(kept)}
    return kept, only(branches, numbers)


@dataclass
class _Recursion:
    search: Search
    progress: Progress
    leaves: dict[Prototype, int] = field(default_factory=dict)  # numbered as they are found

    def split(self, landscape: Landscape, niches: list[Prototype], level: int) -> list[Branch]:
        """The paper's Cluster_Recursively, for the sessions that the landscape counts."""
        self.progress("Splitting profiles", 1 - 0.98 ** len(self.leaves))  # the end is not known
        if level == landscape.settings.levels:
            return self.add_leaves(niches)
        centres = _fittest_apart(landscape, niches, APART + NARROWER * (level - 1))
        partition = landscape.forced_partition(centres)
        sizes = partition.totals(landscape.weights)
        errors = partition.totals(landscape.weights * (1 - partition.scores) ** 2)
        branches: list[Branch] = []
        for number, (centre, size, error) in enumerate(zip(centres, sizes, errors, strict=True)):
            part = landscape.weighted(landscape.weights * (partition.nearest == number))
            splits = size > 0 and landscape.settings.splits(size, variance=error / size)
            within = _of_kind(JOURNEY, self.search(part, niches)) if splits else []
            if len(within) > 1:
                branches.append(self.split(part, within, level + 1))
            else:
                branches += self.add_leaves([centre])
        return branches

    def add_leaves(self, prototypes: list[Prototype]) -> list[Branch]:
        """The numbers of those that are no leaf yet."""
        new = [prototype for prototype in prototypes if prototype not in self.leaves]
        return [self.leaves.setdefault(prototype, len(self.leaves)) for prototype in new]


def _of_kind(kind: str, niches: list[Prototype]) -> list[Prototype]:
    return [niche for niche in niches if kind_of(niche) == kind]


def _fittest_apart(landscape: Landscape, niches: list[Prototype], apart: float) -> list[Prototype]:
    """UNC's extraction: from the fittest down, each niche that lies outside those before it.

    If the fittest takes in all the others, the level would split nothing, so all are kept.
    """
    nothing = np.zeros(len(landscape.weights))
    centres: list[Prototype] = []
    for niche in sorted(niches, key=lambda niche: -landscape.gain(niche, nothing)):
        if all(_cosine(niche, centre) < apart for centre in centres):
            centres.append(niche)
    return centres if len(centres) > 1 else niches


def _cosine(one: Prototype, other: Prototype) -> float:
    return len(set(one).intersection(other)) / math.sqrt(len(one) * len(other))
