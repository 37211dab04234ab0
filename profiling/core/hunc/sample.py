"""The weighted, distinct sessions on which profiles are sought."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from profiling.core.arrays import Floats, Ints, Offsets
from profiling.core.compiled import kernel
from profiling.core.sessions.table import Sessions
from profiling.core.similarity.index import as_sets
from profiling.core.vocabulary import Vocabulary

SAMPLE_SIZE = 10_000
"""Distinct sessions of several pages, and as many of one."""


@dataclass(frozen=True)
class Sample:
    """Its order and page numbers depend on what the sessions hold, not on their order."""

    sessions: Sessions  # each a sorted set of pages, which are numbered in the order of their URLs
    weights: Floats  # how many sessions each one stands for

    @classmethod
    def of(cls, sessions: Sessions, weights: Floats | None = None) -> Sample:
        """Equal sessions become one. Beyond `SAMPLE_SIZE`, the rarer ones are thinned evenly."""
        sets = as_sets(sessions)
        rows, weights = _distinct(sets, np.ones(len(sets)) if weights is None else weights)
        lengths = sets.lengths[rows]
        weights = _thin(weights * (lengths == 1)) + _thin(weights * (lengths > 1))
        kept = in_url_order(sets.take(rows[weights > 0]))
        return cls(_with_pages_sorted(kept), weights[weights > 0])

    def __add__(self, other: Sample) -> Sample:
        first, second = self.sessions, other.sessions
        urls = Vocabulary(first.urls)
        pages = np.concatenate([first.pages, urls.number(second.urls)[second.pages]])
        offsets = np.concatenate([first.offsets, second.offsets[1:] + first.offsets[-1]])
        both = rows_of(urls.words, offsets, pages)
        return Sample.of(both, np.concatenate([self.weights, other.weights]))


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


def _thin(weights: Floats) -> Floats:
    """The heavy rows keep their weights. A few of the rare ones take over those of the rest."""
    if np.count_nonzero(weights) <= SAMPLE_SIZE:
        return weights
    step = weights.sum() / SAMPLE_SIZE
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
