"""From an evolved population to clusters: one for each niche that chance cannot explain."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from profiling.core.arrays import Floats
from profiling.core.hunc.points.cloud import Cells, Cloud
from profiling.core.hunc.points.settings import FEWEST_MEMBERS

MOST_CANDIDATES, MOST_CLUSTERS = 100, 40
FIRST_SHARE = 0.02
"""Of the points, that a candidate is taken to hold until it has been tried."""
TRYING_STEPS, JOINING_STEPS, SETTLING_STEPS = 4, 6, 20
"""Of expectation-maximisation: for a candidate alone, after each choice, and at the end."""
VALLEY = 0.8
"""Between two clusters the density falls below this share of the lower peak."""
LEAST_NOISE = 1e-4


class Niches(NamedTuple):
    """Round Gaussian clusters. The share of the points that they leave is even noise."""

    centres: Floats
    scales: Floats
    shares: Floats

    def take(self, which: NDArray[np.integer] | NDArray[np.bool_] | list[int]) -> Niches:
        return Niches(*(column[which] for column in self))

    def joined_by(self, other: Niches) -> Niches:
        """These make room for the other's shares."""
        room = self._replace(shares=self.shares * (1 - other.shares.sum()))
        return Niches(*map(np.concatenate, zip(room, other, strict=True)))

    @property
    def noise(self) -> float:
        return max(1 - float(self.shares.sum()), LEAST_NOISE)


def peaks(centres: Floats, scales: Floats, fitness: Floats) -> Niches:
    """The fittest individual of each neighbourhood."""
    reach = centres.shape[1] * np.minimum.outer(scales, scales)
    near = cdist(centres, centres, "sqeuclidean") < reach
    kept, covered = [], np.zeros(len(centres), bool)
    for each in np.argsort(-fitness, kind="stable").tolist():
        if not covered[each]:
            kept.append(each)
            covered |= near[each]
    return Niches(centres, scales, np.full(len(scales), FIRST_SHARE)).take(kept[:MOST_CANDIDATES])


def extract(cloud: Cloud, candidates: Niches) -> Niches:
    """Add the candidate that explains most, while that is more than noise would give."""
    chosen = candidates.take([])
    # The Bayesian information criterion's price for a centre, a scale and a share.
    price = (cloud.dimensions + 2) / 2 * np.log(len(cloud.points))
    while len(candidates.scales) and len(chosen.scales) < MOST_CLUSTERS:
        tried, gains = _try(cloud, candidates, density(cloud, chosen))
        best = int(gains.argmax())
        if gains[best] < price:
            break
        chosen = settle(cloud, chosen.joined_by(tried.take([best])), JOINING_STEPS)
        candidates = candidates.take(np.arange(len(gains)) != best)
    return _one_for_each_hill(cloud, settle(cloud, chosen))


def settle(cloud: Cloud, niches: Niches, steps: int = SETTLING_STEPS) -> Niches:
    """Move centres and scales to their members, leaving out what noise or a neighbour explains."""
    for _ in range(steps):
        parts = _parts(cloud, niches)
        niches = _refit(cloud, parts / (parts.sum(axis=0) + niches.noise))
        niches = niches.take(_large_enough(cloud, niches))
    return niches


def density(cloud: Cloud, niches: Niches) -> Cells:
    """Of clusters and noise together at each point, as a multiple of an even spread."""
    return _parts(cloud, niches).sum(axis=0) + niches.noise


def _try(cloud: Cloud, candidates: Niches, known: Cells) -> tuple[Niches, Floats]:
    """Each candidate settled alone beside the known density, and its gain in log likelihood."""

    def odds(niches: Niches) -> Cells:
        """Of each point's being the candidate's."""
        parts = _parts(cloud, niches._replace(shares=niches.shares / _rest(niches)))
        return np.divide(parts, known, out=parts)

    for _ in range(TRYING_STEPS):
        each = odds(candidates)
        candidates = _refit(cloud, np.divide(each, 1 + each, out=each))
    gains = np.log(1 + odds(candidates)).sum(axis=1) + len(known) * np.log(_rest(candidates))
    return candidates, gains * _large_enough(cloud, candidates)


def _rest(niches: Niches) -> Floats:
    """The share that each leaves to the others."""
    return np.maximum(1 - niches.shares, LEAST_NOISE)


def _one_for_each_hill(cloud: Cloud, niches: Niches) -> Niches:
    """A cluster that is long or flat-topped takes several Gaussians, with no valley between."""

    def divided(one: int, other: int) -> bool:
        line = np.linspace(niches.centres[one], niches.centres[other], 30)
        blur = np.full(len(line), niches.scales[[one, other]].min())
        ridge = cloud.moments(cloud.bells(line, blur)).masses
        return bool(ridge.min() < VALLEY * min(ridge[0], ridge[-1]))

    kept: list[int] = []
    for each in np.argsort(-density(replace(cloud, points=niches.centres), niches)).tolist():
        if all(divided(each, other) for other in kept):
            kept.append(each)
    return niches.take(kept)


def _parts(cloud: Cloud, niches: Niches) -> Cells:
    """What each cluster adds to the density."""
    return cloud.bells(niches.centres, niches.scales, niches.shares * cloud.heights(niches.scales))


def _refit(cloud: Cloud, memberships: Cells) -> Niches:
    members, centres, spreads = cloud.moments(memberships)
    scales = np.maximum(spreads / cloud.dimensions, cloud.least_scale)
    return Niches(centres, scales, members / len(cloud.points))


def _large_enough(cloud: Cloud, niches: Niches) -> NDArray[np.bool_]:
    return np.rint(niches.shares * len(cloud.points)) >= FEWEST_MEMBERS
