"""Weighted sessions, and how well any prototype explains them.

A prototype **explains** a session by the paper's robust weight, exp(−d²/2σ²), at one fixed scale.
What a set of profiles explains is the sum, over the sessions, of that weight with the nearest.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from profiling.core.arrays import Floats, Ints
from profiling.core.compiled import kernel
from profiling.core.hunc.sample import SAMPLE_SIZE, Sample, rows_of
from profiling.core.hunc.settings import HuncSettings
from profiling.core.interests import rule
from profiling.core.profiles import (
    JOURNEY,
    LANDING,
    MAIN_SHARE,
    Interest,
    in_precedence,
    robust_weights,
)
from profiling.core.sessions.table import Sessions
from profiling.core.similarity.index import Index, Reach
from profiling.core.similarity.nearest import Partition

Prototype = tuple[int, ...]
"""Page numbers of a sample, sorted."""

CACHED_CELLS = 40_000_000
"""Bounds the memory of the cached reaches, were each to hold every session."""
CACHED_PARTITIONS = 8
CLIMBS = 6
"""The most steps that a candidate takes towards its peak."""
FEWEST_SAMPLED = 4
"""Rows of a thinned sample that a profile needs, however many sessions each stands for."""


def kind_of(prototype: Prototype) -> str:
    return JOURNEY if len(prototype) > 1 else LANDING


@dataclass(frozen=True)
class Landscape:
    index: Index
    weights: Floats  # how many sessions each row of the index stands for
    settings: HuncSettings
    least_gains: dict[str, float]  # what a profile of each kind must explain
    # These two do not depend on the weights, so their caches pass on to `weighted` landscapes.
    reach: Callable[[Prototype], Reach]  # the sessions that it explains at all, and how well
    _partition: Callable[[tuple[Prototype, ...]], Partition]
    interests: Ints  # of each row, or -1
    page_interests: Ints
    url_numbers: Ints  # equal for the pages that are one URL

    @classmethod
    def of(
        cls, sample: Sample, settings: HuncSettings, interests: Sequence[Interest] = ()
    ) -> Landscape:
        """A page has a number of its own in each interest whose sessions open it.

        So one search finds the niches inside them all, and they compete for the same places.
        """
        labels = rule.place(interests, sample.sessions)
        sessions, page_interests, url_numbers = _by_interest(sample.sessions, labels)
        index = Index.of(sessions, settings.similarity)

        @lru_cache(CACHED_CELLS // max(1, len(sample.weights)))
        def reach(prototype: Prototype) -> Reach:
            pages = np.array(prototype, np.int32)
            near = index.neighbours(pages, settings.min_similarity)
            if interests and prototype:  # site structure reaches beyond shared pages
                near = near.within(labels, page_interests[prototype[0]])
            return Reach(near.sessions, robust_weights(near.scores, settings.scale))

        @lru_cache(CACHED_PARTITIONS)
        def partition(prototypes: tuple[Prototype, ...]) -> Partition:
            return Partition(len(sample.weights), map(reach, prototypes))

        least_gains = _least_gains(sample, settings)
        return cls(
            index,
            sample.weights,
            settings,
            least_gains,
            reach,
            partition,
            labels,
            page_interests,
            url_numbers,
        )

    def weighted(self, weights: Floats) -> Landscape:
        """The same sessions, counted differently."""
        return replace(self, weights=weights)

    def unexplained(self, prototypes: Iterable[Prototype]) -> Landscape:
        """The same sessions, each counting for less the better it is explained."""
        return self.weighted(self.weights * (1 - self.partition(prototypes).scores) ** 2)

    @property
    def sessions(self) -> Sessions:
        return self.index.sets

    @cached_property
    def journey_weights(self) -> Floats:
        """With 0 for the sessions of one page."""
        return self.weights * (self.sessions.lengths > 1)

    @cached_property
    def opened(self) -> Floats:
        """How many sessions open each page."""
        cell_weights = np.repeat(self.weights, self.sessions.lengths)
        return np.bincount(self.sessions.pages, cell_weights).astype(np.float64)

    @cached_property
    def opened_anywhere(self) -> Floats:
        """How many sessions open each page's URL, in whichever interest."""
        return np.bincount(self.url_numbers, self.opened)[self.url_numbers].astype(np.float64)

    def session(self, number: int) -> Prototype:
        offsets = self.sessions.offsets
        return tuple(self.sessions.pages[offsets[number] : offsets[number + 1]].tolist())

    def urls(self, prototype: Prototype) -> list[str]:
        return [self.sessions.urls[page] for page in prototype]

    def prototypes(self, niches: Sequence[Sequence[str]]) -> list[Prototype]:
        """Sets of URLs as page numbers, in each interest that holds more than half of one."""
        wanted = {url for niche in niches for url in niche}
        numbers: dict[int, dict[str, int]] = defaultdict(dict)
        for page, url in enumerate(self.sessions.urls):
            if url in wanted:
                numbers[self.page_interests[page]][url] = page
        return [
            tuple(sorted(pages))
            for niche in niches
            for held in numbers.values()
            if 2 * len(pages := [held[url] for url in niche if url in held]) > len(niche)
        ]

    def ordered(self, prototypes: Iterable[Prototype]) -> list[Prototype]:
        """So that a partition settles ties as the finished tree will."""
        return in_precedence(prototypes, self.settings.similarity)

    def partition(self, prototypes: Iterable[Prototype]) -> Partition:
        """Each session's nearest prototype, scored by how well that explains it."""
        return self._partition(tuple(prototypes))

    def forced_partition(self, prototypes: Iterable[Prototype]) -> Partition:
        """As in the paper: each session's nearest prototype, however far, and their similarity."""
        reaches = (self.index.neighbours(np.array(pages, np.int32)) for pages in prototypes)
        return Partition(len(self.weights), reaches)

    def consensus(self, members: Ints) -> Prototype:
        """The main pages of some sessions or, if no page is common enough, the commonest."""
        main = self.index.count_pages(members, self.weights, MAIN_SHARE).pages
        if len(main):
            return tuple(sorted(main.tolist()))
        pages, counts = self.index.count_pages(members, self.weights)
        return (int(pages[counts.argmax()]),) if len(pages) else ()

    def gain(self, prototype: Prototype, explained: Floats) -> float:
        """How much more would be explained with it, given how well each session is so far."""
        return _gain(*self.reach(prototype), self.weights, explained)

    def won(self, prototype: Prototype, explained: Floats) -> Ints:
        """The sessions that it would explain better."""
        sessions, scores = self.reach(prototype)
        return sessions[scores > explained.take(sessions)]

    def climb(self, prototype: Prototype, explained: Floats) -> Prototype:
        """Move a prototype to the consensus of the sessions it would win, while that gains more."""
        for _ in range(CLIMBS):
            moved = self.consensus(self.won(prototype, explained))
            if moved == prototype or self.gain(moved, explained) <= self.gain(prototype, explained):
                break
            prototype = moved
        return prototype


def _by_interest(sessions: Sessions, interests: Ints) -> tuple[Sessions, Ints, Ints]:
    """The sessions over pages that are numbered by interest, then as before; and each page's
    interest and earlier number.
    """
    count = max(1, len(sessions.urls))
    keys = interests.astype(np.int64).repeat(sessions.lengths) * count + sessions.pages
    used, pages = np.unique(keys, return_inverse=True)
    page_interests, earlier = (each.astype(np.int32) for each in np.divmod(used, count))
    urls = [sessions.urls[page] for page in earlier.tolist()]
    return rows_of(urls, sessions.offsets, pages.astype(np.int32)), page_interests, earlier


def _least_gains(sample: Sample, settings: HuncSettings) -> dict[str, float]:
    """Journeys are held to their own kind, or a flood of landings would raise their bar."""
    rivals = {LANDING: sample.weights, JOURNEY: sample.weights[sample.sessions.lengths > 1]}
    return {kind: _least_gain(weights, settings) for kind, weights in rivals.items()}


def _least_gain(weights: Floats, settings: HuncSettings) -> float:
    total = float(weights.sum())
    stands_for = float(weights.min(initial=total / SAMPLE_SIZE))  # about 1 or less, unless thinned
    sampled = min(settings.min_sessions, FEWEST_SAMPLED) * stands_for
    return max(settings.min_sessions, settings.min_share * total, sampled)


@kernel
def _gain(sessions: Ints, scores: Floats, weights: Floats, explained: Floats) -> float:
    gain = 0.0
    for place in range(len(sessions)):
        gain += weights[sessions[place]] * max(0.0, scores[place] - explained[sessions[place]])
    return gain
