"""Find clusters in noisy points without being told how many."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial.distance import cdist

from profiling.core.arrays import Floats
from profiling.core.errors import InputError
from profiling.core.hunc.points.cloud import Cloud
from profiling.core.hunc.points.extraction import Niches, density, extract, peaks, settle
from profiling.core.hunc.points.settings import FEWEST_MEMBERS, MOST_COLUMNS, PointSettings
from profiling.core.hunc.points.space import TOP_CODE, PointSpace, inlier_bound
from profiling.core.hunc.search import evolve

OUTLIER = -1
SEARCHED_POINTS = 2500
FAR = 1000
"""In box widths. Strays are drawn in to here, lest their distances overflow."""
UNLIKE_RANGES = 1.5
DEFAULTS = PointSettings()


@dataclass(frozen=True)
class Clusters:
    """Largest first. Centres are in the points' own units, and distances in `units`."""

    centres: Floats
    scales: Floats  # σ², along any one column
    radii: Floats  # of the chi-squared inlier bounds
    labels: NDArray[np.int64]  # for each point, its cluster or OUTLIER
    units: Floats  # what each column was divided by
    generations: list[Floats]  # the population's centres, from the first
    gain: float  # in log likelihood, over points spread evenly


def cluster_points(points: ArrayLike, settings: PointSettings = DEFAULTS) -> Clusters:
    """UNC on a row for each point.

    >>> rng = np.random.default_rng(0)
    >>> points = np.vstack([rng.normal(30, 2, (200, 2)), rng.uniform(0, 100, (200, 2))])
    >>> cluster_points(points).centres.round().tolist()
    [[30.0, 30.0]]
    """
    points = _checked(np.asarray(points, np.float64))
    corner, widths = _box(points)
    choices = _units(widths, settings.units)
    results = [_cluster(points, corner, widths, units, settings) for units in choices]
    return max(results, key=lambda result: result.gain)


def _cluster(
    points: Floats, corner: Floats, widths: Floats, units: Floats, settings: PointSettings
) -> Clusters:
    longest = (widths / units).max()
    step = units * longest  # so that the box's longest side is 1
    boxed = ((points - corner) / step).clip(-FAR, FAR)
    cloud = Cloud(boxed, widths / step, _least_scale(boxed))
    niches, generations = _search(cloud, settings)
    bound = inlier_bound(cloud.dimensions, settings.confidence)
    return Clusters(
        centres=corner + niches.centres * step,
        scales=niches.scales * longest**2,
        radii=np.sqrt(bound * niches.scales) * longest,
        labels=_labels(boxed, niches, bound),
        units=units,
        generations=[corner + centres * step for centres in generations],
        gain=float(np.log(density(cloud, niches)).sum()),
    )


def _search(cloud: Cloud, settings: PointSettings) -> tuple[Niches, list[Floats]]:
    """The clusters, largest first, and each generation's centres."""
    rng = np.random.default_rng(settings.seed)
    # Single precision is twice as quick, and is enough for points within the box.
    inside = cloud.points[((cloud.points >= 0) & (cloud.points <= cloud.widths)).all(axis=1)]
    picked = inside[rng.permutation(len(inside))[:SEARCHED_POINTS]]
    space = PointSpace(replace(cloud, points=picked.astype(np.float32)), settings)
    history = list(evolve(space, settings.population, settings.generations, rng))
    # A denser niche can draw away a sparse one's last individual, so the first ones stand too.
    genomes, scales, fitness = map(np.concatenate, zip(history[0], history[-1], strict=True))
    niches = settle(cloud, extract(space.cloud, peaks(space.decode(genomes), scales, fitness)))
    return niches.take(np.argsort(-niches.shares)), [space.decode(each.genomes) for each in history]


def _checked(points: Floats) -> Floats:
    if points.ndim != 2 or not 1 <= points.shape[1] <= MOST_COLUMNS:
        raise InputError(f"Points need from 1 to {MOST_COLUMNS} columns of numbers.")
    if len(points) < 2 * FEWEST_MEMBERS:
        raise InputError(f"Clustering needs at least {2 * FEWEST_MEMBERS} points.")
    if not (np.abs(points) < 1e100).all():
        raise InputError("Every value must be a number of at most 100 digits.")
    if (np.ptp(points, axis=0) < 1e-100).any():
        raise InputError("A column has the same value in every row. Leave it out.")
    return points


def _box(points: Floats) -> tuple[Floats, Floats]:
    """The corner and widths of a box round all but far strays, which would use up the 8 bits."""
    low = np.quantile(points, 0.01, axis=0, method="higher")
    high = np.quantile(points, 0.99, axis=0, method="lower")
    margin = np.where(high > low, high - low, np.inf)
    near = np.ma.masked_where((points < low - margin) | (points > high + margin), points)
    return np.asarray(near.min(axis=0)), np.asarray(near.max(axis=0) - near.min(axis=0))


def _units(widths: Floats, choice: str) -> list[Floats]:
    """What to divide the columns by. Unlike ranges may be unlike units, or clusters in a row."""
    choices = {"same": np.ones_like(widths), "scaled": widths}
    if choice in choices:
        return [choices[choice]]
    return (
        list(choices.values()) if widths.max() > UNLIKE_RANGES * widths.min() else [choices["same"]]
    )


def _least_scale(points: Floats) -> float:
    """Half a step of the code, or of rounded values, lest each repeated value be a cluster."""
    rounding = min(np.diff(np.unique(column)).min() for column in points.T)
    return float(max(1 / TOP_CODE, min(rounding, 0.25)) / 2) ** 2


def _labels(points: Floats, niches: Niches, bound: float) -> NDArray[np.int64]:
    """The nearest cluster by d²/σ². The bound competes too, in the place before the first."""
    reaches = cdist(points, niches.centres, "sqeuclidean") / niches.scales
    return np.column_stack([np.full(len(points), bound), reaches]).argmin(axis=1) + OUTLIER
