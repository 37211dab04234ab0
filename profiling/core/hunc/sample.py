"""The weighted, distinct sessions on which profiles are sought."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from profiling.core.arrays import Floats, Ints, Offsets
from profiling.core.compiled import kernel
from profiling.core.groups import group_by
from profiling.core.sessions.table import Sessions
from profiling.core.similarity.index import as_sets
from profiling.core.vocabulary import Vocabulary

SAMPLE_SIZE, WIDE_SAMPLE_SIZE = 10_000, 40_000
"""Distinct sessions of several pages, and as many of one: for niches, and for interests."""
MOST_A_PERSON = 3
"""What all of one visitor's sessions can weigh: less than a profile needs by default."""
WEIGHT_STEP = 2**-24
"""Sums of its multiples are exact, so they do not depend on the order of the sessions."""


@dataclass(frozen=True)
class Sample:
    """Its order and page numbers depend on what the sessions hold, not on their order."""

    sessions: Sessions  # each a sorted set of pages, which are numbered in the order of their URLs
    weights: Floats  # how many people's sessions each one stands for
    unit: float = 1.0  # the weight of one observation: more than 1 once it has been thinned

    @classmethod
    def of(cls, sessions: Sessions) -> Sample:
        """Equal sessions become one. Beyond the wide size, the rarer ones are thinned evenly."""
        sets = as_sets(sessions)
        return cls(sets, people_weights(sets))._thinned(WIDE_SAMPLE_SIZE)

    def narrowed(self) -> Sample:
        """Thinned to the size on which niches are sought."""
        return self._thinned(SAMPLE_SIZE)

    def __add__(self, other: Sample) -> Sample:
        first, second = self.sessions, other.sessions
        urls = Vocabulary(first.urls)
        pages = np.concatenate([first.pages, urls.number(second.urls)[second.pages]])
        offsets = np.concatenate([first.offsets, second.offsets[1:] + first.offsets[-1]])
        weights, unit = np.concatenate([self.weights, other.weights]), max(self.unit, other.unit)
        return Sample(rows_of(urls.words, offsets, pages), weights, unit)._thinned(WIDE_SAMPLE_SIZE)

    def _thinned(self, size: int) -> Sample:
        rows, weights = _distinct(self.sessions, self.weights)
        lengths = self.sessions.lengths[rows]
        several = weights * (lengths > 1)
        step = several.sum() / size if np.count_nonzero(several) > size else 1
        weights = _thin(weights * (lengths == 1), size) + _thin(several, size)
        kept = _with_pages_sorted(in_url_order(self.sessions.take(rows[weights > 0])))
        return Sample(kept, weights[weights > 0], max(self.unit, float(step)))


def people_weights(sets: Sessions) -> Floats:
    """1 over how many of its visitor's sessions are like a session, so that a habit counts once.

    Each counts by the share of the session's pages that it holds too.

    >>> sets = Sessions.from_lists([["/a", "/b"], ["/a", "/b"], ["/c"], ["/a", "/b"]])
    >>> sets.visitors[:3] = 7
    >>> people_weights(sets).tolist()
    [0.5, 0.5, 1.0, 1.0]
    """
    weights, (visitors, _) = np.ones(len(sets)), group_by(sets.visitors)
    returning = (np.bincount(visitors)[visitors] > 1) & (sets.lengths > 0)
    theirs = sets.take(returning)
    cells, _ = group_by(theirs.visitors.repeat(theirs.lengths), theirs.pages)
    overlaps = np.add.reduceat(np.bincount(cells)[cells], theirs.offsets[:-1])
    weights[returning] = _in_steps(theirs.lengths / overlaps)
    return _in_steps(
        weights * np.minimum(1, MOST_A_PERSON / np.bincount(visitors, weights))[visitors]
    )


def _in_steps(weights: Floats) -> Floats:
    return np.ceil(weights / WEIGHT_STEP) * WEIGHT_STEP


def rows_of(urls: Sequence[str], offsets: Offsets, pages: Ints) -> Sessions:
    """Sessions of which only the pages matter."""
    numbers = np.arange(len(offsets) - 1)
    return Sessions(urls, offsets, pages, numbers, numbers)


def in_url_order(sessions: Sessions) -> Sessions:
    """The same sessions over the URLs that they hold, sorted."""
    urls, numbers = _url_order(sessions)
    return rows_of(urls, sessions.offsets, numbers[sessions.pages])


def draw(weights: Floats, size: int, start: float = 0.5) -> NDArray[np.int64]:
    """How often each row is hit by `size` evenly spaced picks along the weights.

    >>> draw(np.array([6.0, 1, 1]), 4).tolist()
    [3, 1, 0]
    """
    ends = weights.cumsum()
    return np.diff(np.floor(ends / ends[-1] * size + start).astype(np.int64), prepend=0)


def _url_order(sessions: Sessions) -> tuple[list[str], Ints]:
    """The URLs that the sessions hold, sorted, and each page's place among them."""
    held = np.flatnonzero(np.bincount(sessions.pages)).tolist()
    held.sort(key=sessions.urls.__getitem__)
    numbers = np.zeros(len(sessions.urls), np.int32)
    numbers[held] = np.arange(len(held))
    return [sessions.urls[page] for page in held], numbers


def _thin(weights: Floats, size: int) -> Floats:
    """The heavy rows keep their weights. A few of the rare ones take over those of the rest."""
    if np.count_nonzero(weights) <= size:
        return weights
    step = weights.sum() / size
    rare = weights * (weights < step)
    picks = round(rare.sum() / step) or 1
    return weights - rare + draw(rare, picks) * (rare.sum() / picks)


def _with_pages_sorted(sessions: Sessions) -> Sessions:
    row_starts = np.repeat(np.arange(len(sessions)) * len(sessions.urls), sessions.lengths)
    pages = np.sort(row_starts + sessions.pages) - row_starts
    return rows_of(sessions.urls, sessions.offsets, pages.astype(np.int32))


def _distinct(sets: Sessions, weights: Floats) -> tuple[NDArray[np.int64], Floats]:
    """One row for each distinct set of pages, in the order of their digests, and its weight."""
    _, numbers = _url_order(sets)
    digests = np.zeros(len(sets), np.uint64)
    _add_up(sets.offsets, sets.pages, _scrambled(numbers), digests)  # a sum has no order
    order = np.argsort(digests)
    firsts = np.flatnonzero(np.diff(digests[order], prepend=~digests[order[:1]]))
    return order[firsts], np.add.reduceat(weights[order], firsts)


def _scrambled(numbers: Ints) -> NDArray[np.uint64]:
    """As by SplitMix64, which unlike numpy's generators will never change."""
    mixed: np.ndarray = (numbers.astype(np.uint64) + 1) * 0x9E3779B97F4A7C15
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB
    return mixed ^ mixed >> 31


@kernel
def _add_up(
    offsets: Offsets, pages: Ints, values: NDArray[np.uint64], sums: NDArray[np.uint64]
) -> None:
    for row in range(len(sums)):
        for cell in range(offsets[row], offsets[row + 1]):
            sums[row] += values[pages[cell]]
