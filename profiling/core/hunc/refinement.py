"""Judging chosen profiles together: each moves to its sessions, and the needless ones go."""

from collections.abc import Sequence
from itertools import compress

from profiling.core.hunc.extraction import earns_place
from profiling.core.hunc.landscape import Landscape, Prototype, kind_of
from profiling.core.hunc.mixtures import part_mixtures
from profiling.core.hunc.settings import MOST_PROFILES, USUAL_JOURNEYS
from profiling.core.hunc.variants import merge_variants
from profiling.core.profiles import JOURNEY, LANDING

SETTLING_STEPS = 8
APART = 0.5
"""A journey stands clearly apart when it gains this much for each of its sessions."""


def refine(landscape: Landscape, prototypes: Sequence[Prototype]) -> list[Prototype]:
    merged = merge_variants(landscape, settle(landscape, prototypes))
    return prune(landscape, part_mixtures(landscape, settle(landscape, merged)))


def settle(landscape: Landscape, prototypes: Sequence[Prototype]) -> list[Prototype]:
    """Re-partition, and move each prototype to its sessions' consensus, until none moves."""
    chosen = landscape.ordered(prototypes)
    for _ in range(SETTLING_STEPS):
        consensuses = map(landscape.consensus, landscape.partition(chosen).members)
        moved = landscape.ordered(set(consensuses) - {()})
        if moved == chosen:
            break
        chosen = moved
    return chosen


def prune(landscape: Landscape, prototypes: Sequence[Prototype]) -> list[Prototype]:
    """Drop those that no longer earn their place, and the least of any beyond the most allowed."""
    chosen = list(prototypes)
    while failing := _failing(landscape, chosen):
        # Of two that share a page, one may earn its place once the other has gone.
        # By site structure they need share none, so there they go one at a time.
        touched: set[int] = set()
        for prototype in failing[:1] if landscape.settings.similarity == "structure" else failing:
            if touched.isdisjoint(prototype):
                chosen.remove(prototype)
                touched.update(prototype)
    return chosen


def _failing(landscape: Landscape, chosen: Sequence[Prototype]) -> list[Prototype]:
    """The weakest first. A profile's gain is now what would be lost without it."""
    partition, weights = landscape.partition(chosen), landscape.weights
    without = partition.second_scores
    gains = partition.totals(weights * (partition.scores - without))
    room = _room(landscape, [*compress(chosen, gains > APART * partition.totals(weights))])
    failing = []
    for gain, prototype in sorted(zip(gains.tolist(), chosen, strict=True), reverse=True):
        if room[kind_of(prototype)] and earns_place(landscape, prototype, gain, without):
            room[kind_of(prototype)] -= 1
        else:
            failing.append(prototype)
    return failing[::-1]


def _room(landscape: Landscape, apart: Sequence[Prototype]) -> dict[str, int]:
    """The most profiles of each kind, given those that stand clearly apart."""
    journeys = sum(kind_of(prototype) == JOURNEY for prototype in apart)
    by_evidence = min(max(USUAL_JOURNEYS, journeys), MOST_PROFILES)
    settings = landscape.settings
    return {JOURNEY: settings.max_journeys or by_evidence, LANDING: settings.max_landings}
