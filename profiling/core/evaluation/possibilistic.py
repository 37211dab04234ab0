"""Possibilistic c-means (Krishnapuram and Keller, 1993): the robust peer of UNC on points."""

import numpy as np
from scipy.spatial.distance import cdist

from profiling.core.arrays import Floats

STEPS = 40


def possibilistic_cmeans(
    points: Floats, count: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The centres and their scales, η, with a fuzzifier of 2.

    As in the H-UNC paper's comparison, fuzzy c-means goes first, from random points, and each η is
    the fuzzy mean of its cluster's squared distances.
    """
    centres = points[rng.choice(len(points), count, replace=False)]
    tiny = 1e-12 * points.var(axis=0).sum()  # a centre may sit right on a point
    for _ in range(STEPS):
        distances = cdist(centres, points, "sqeuclidean") + tiny
        weights = (1 / distances / (1 / distances).sum(axis=0)) ** 2
        centres = _means(points, weights)
    scales = (weights * distances).sum(axis=1) / weights.sum(axis=1)
    for _ in range(STEPS):
        typicality = 1 / (1 + cdist(centres, points, "sqeuclidean") / scales[:, None])
        centres = _means(points, typicality**2)
    return centres, scales


def _means(points: Floats, weights: Floats) -> Floats:
    return weights @ points / weights.sum(axis=1, keepdims=True)
