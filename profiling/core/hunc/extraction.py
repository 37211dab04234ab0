"""Choosing profiles among candidate niches, by how much more of the sessions each explains."""

import heapq
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from profiling.core.arrays import Floats
from profiling.core.hunc.landscape import Landscape, Prototype, kind_of
from profiling.core.hunc.settings import MOST_PROFILES
from profiling.core.profiles import JOURNEY, LANDING, robust_weights

CLOSE = {LANDING: 0.7, JOURNEY: 0.55}
"""The similarity of a session that bears a profile out. A landing's has two pages at most."""
HOPEFUL = 0.5
"""A candidate with less than this share of the least gain will not reach it by climbing."""
SPARE = 2
"""Variants take up room until they are merged, so this many times the most are let in."""


def extend(
    landscape: Landscape,
    known: Sequence[Prototype],
    candidates: Iterable[Prototype],
    novelty: float = 0,
) -> list[Prototype]:
    """Add the best candidate, moved to its peak, again and again while it earns its place.

    `novelty` is the least that it must gain for each session that it wins. Gains only fall as
    profiles are added, so a candidate is scored again only when it comes first in the queue.
    """
    choice = _Choice(landscape, known, novelty)
    hopeful = HOPEFUL * min(landscape.least_gains.values())
    queue = sorted((-np.inf, candidate) for candidate in candidates)  # a heap, by −gain
    while queue:
        _, candidate = heapq.heappop(queue)
        gain = landscape.gain(candidate, choice.explained)
        if gain < hopeful:
            continue
        overtaken = queue and gain < -queue[0][0]
        if overtaken or choice.add_peak_above(candidate):
            heapq.heappush(queue, (-gain, candidate))  # it may yet lead to another peak
        else:
            choice.add(candidate)
    return choice.prototypes


def earns_place(landscape: Landscape, prototype: Prototype, gain: float, explained: Floats) -> bool:
    """Whether it gains enough, and wins enough sessions that are truly like it.

    Without the second, any popular page, or pair of them, would be a profile of the stray sessions
    that happen to hold it.
    """
    kind = kind_of(prototype)
    if gain < landscape.least_gains[kind]:
        return False
    sessions, scores = landscape.reach(prototype)
    close = scores >= robust_weights(CLOSE[kind], landscape.settings.scale)
    supporters = sessions[close & (scores > explained.take(sessions))]
    weights = landscape.journey_weights if kind == JOURNEY else landscape.weights
    return bool(weights.take(supporters).sum() >= landscape.least_gains[kind])


class _Choice:
    """The prototypes chosen so far, and how well they explain each session."""

    def __init__(self, landscape: Landscape, known: Sequence[Prototype], novelty: float) -> None:
        self.landscape, self.prototypes, self.novelty = landscape, list(known), novelty
        self.explained = landscape.partition(known).scores.copy()
        journeys = landscape.settings.max_journeys or MOST_PROFILES
        landings = landscape.settings.max_landings
        self.room = Counter({JOURNEY: SPARE * journeys, LANDING: SPARE * landings})
        self.room.subtract(map(kind_of, known))

    def add_peak_above(self, candidate: Prototype) -> bool:
        """Whether the candidate climbs to another prototype, and that was added."""
        peak = self.landscape.climb(candidate, self.explained)
        return peak != candidate and self.add(peak)

    def add(self, prototype: Prototype) -> bool:
        """Whether it was added: there is room, and it earns its place."""
        if self.room[kind_of(prototype)] <= 0 or not self._deserves(prototype):
            return False
        self.prototypes.append(prototype)
        self.room[kind_of(prototype)] -= 1
        sessions, scores = self.landscape.reach(prototype)
        self.explained.put(sessions, np.maximum(self.explained.take(sessions), scores))
        return True

    def _deserves(self, prototype: Prototype) -> bool:
        landscape, explained = self.landscape, self.explained
        gain = landscape.gain(prototype, explained)
        if not earns_place(landscape, prototype, gain, explained):
            return False
        won = landscape.won(prototype, explained)
        return bool(gain >= self.novelty * landscape.weights.take(won).sum())
