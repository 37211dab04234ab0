"""Telling profiles from what pages opened at random would give."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from profiling.core.arrays import Ints, Offsets
from profiling.core.compiled import kernel
from profiling.core.hunc.landscape import Landscape, Prototype, kind_of
from profiling.core.hunc.sample import SAMPLE_SIZE, draw, in_url_order, rows_of
from profiling.core.profiles import LANDING
from profiling.core.sessions.table import Sessions
from profiling.core.similarity.index import Index

PLAIN_SHARE = 0.05
"""A set of pages that this share of all sessions open, just so, is a profile whatever its cause."""
TRIALS = 300, SAMPLE_SIZE
"""Sessions tested. The first is enough for nearly any real site. With more than the second, a row
of a thinned sample would be picked twice, and recur as its own twin."""
LONGEST = 100
"""A longer session is tested on about this many of its pages, as its pairs are too many."""
SHUFFLES, SWAPS_A_PAGE = 8, 3
LEAST_EXCESS = 1.05
"""Among many sessions the deviation is so small that the slightest excess would be beyond it."""


def is_random(landscape: Landscape) -> bool:
    """Whether the sessions look like pages drawn at random."""
    return not any(_pages_go_together(landscape, size) for size in TRIALS)


def beyond_chance(landscape: Landscape, prototypes: Sequence[Prototype]) -> list[Prototype]:
    """The prototypes that stand even among random sessions."""
    kinds_kept = [LANDING] if _landings_differ(landscape) else []
    return [each for each in prototypes if kind_of(each) in kinds_kept or _plain(landscape, each)]


def _plain(landscape: Landscape, prototype: Prototype) -> bool:
    sessions, scores = landscape.reach(prototype)
    least = max(PLAIN_SHARE * landscape.weights.sum(), landscape.settings.min_sessions)
    return bool(landscape.weights[sessions[scores == 1]].sum() >= least)


def _landings_differ(landscape: Landscape) -> bool:
    """Whether most sessions have one page, and some such pages are far commoner than others."""
    alone = landscape.weights[landscape.sessions.lengths == 1]
    if alone.sum() <= landscape.weights.sum() / 2:
        return False
    return _far_above(alone.max(), alone.mean(), deviation=np.sqrt(alone.mean()))


def _pages_go_together(landscape: Landscape, size: int) -> bool:
    """Whether pairs of pages recur more than when pages are dealt out again among the sessions."""
    weights, rng = landscape.journey_weights, np.random.default_rng(0)
    size = min(size, int(weights.sum()))
    if size < 2:
        return False
    picks = np.repeat(np.arange(len(weights)), draw(weights, size))
    sets = in_url_order(_shortened(landscape.sessions.take(picks), rng))
    real = _recurrence(sets)
    dealt = np.array([_recurrence(_shuffle(sets, rng)) for _ in range(SHUFFLES)])
    return _far_above(real, LEAST_EXCESS * dealt.mean(), dealt.std())


def _far_above(count: float, expected: float, deviation: float) -> bool:
    """By five deviations and a few more, since the deviation of a small count may be 0."""
    return bool(count > expected + 5 * deviation + 3)


def _shortened(sets: Sessions, rng: np.random.Generator) -> Sessions:
    kept = rng.random(len(sets.pages)) * np.repeat(sets.lengths, sets.lengths) < LONGEST
    kept_before = np.concatenate([[0], kept.cumsum()])
    return rows_of(sets.urls, kept_before[sets.offsets], sets.pages[kept])


def _shuffle(sets: Sessions, rng: np.random.Generator) -> Sessions:
    """In place. Each session keeps its length, and each page its popularity."""
    owners = np.repeat(np.arange(len(sets)), sets.lengths)
    cells = rng.integers(len(owners), size=(SWAPS_A_PAGE * len(owners), 2))
    _swap(sets.offsets, sets.pages, owners, cells)
    return sets


def _recurrence(sets: Sessions) -> float:
    """How often two sessions share two pages, with popular pages counting for less."""
    index, (last, together) = Index(sets), np.zeros((2, len(sets.urls)), np.int32)
    return _count_pairs(
        sets.offsets, sets.pages, index.holder_offsets, index.holders, last, together
    )


@kernel
def _swap(
    offsets: Offsets, pages: Ints, owners: NDArray[np.int64], cells: NDArray[np.int64]
) -> None:
    """Exchange the pages of pairs of cells, unless a session would then hold a page twice."""
    for pair in range(len(cells)):
        one, other = cells[pair, 0], cells[pair, 1]
        repeats = False
        for side in range(2):
            owner, arriving = owners[cells[pair, side]], pages[cells[pair, 1 - side]]
            for cell in range(offsets[owner], offsets[owner + 1]):
                repeats |= pages[cell] == arriving
        if not repeats:
            pages[one], pages[other] = pages[other], pages[one]


@kernel
def _count_pairs(
    offsets: Offsets, pages: Ints, starts: Offsets, holders: Ints, last: Ints, together: Ints
) -> float:
    """`together[other]` counts the earlier sessions that hold both `other` and `last[other]`."""
    total = 0.0
    for page in range(len(starts) - 1):
        for held in range(starts[page], starts[page + 1]):
            for cell in range(offsets[holders[held]], offsets[holders[held] + 1]):
                other = pages[cell]
                if other < page:
                    together[other] = together[other] + 1 if last[other] == page else 0
                    last[other] = page
                    both = (starts[page + 1] - starts[page]) * (starts[other + 1] - starts[other])
                    total += 2 * together[other] / math.sqrt(both)
    return total
