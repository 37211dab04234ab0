"""K-means, the baseline beside which profiles are scored."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, issparse

from profiling.core.arrays import Floats

STARTS, MOST_STEPS = 3, 100


class Clustering(NamedTuple):
    centres: Floats
    labels: NDArray[np.int64]  # each row's centre


def kmeans(rows: Any, count: int, rng: np.random.Generator) -> Clustering:
    """The best of several k-means++ starts on the rows of a dense or sparse array.

    >>> points = np.array([[0.0], [1.0], [10.0], [11.0]])
    >>> sorted(kmeans(points, 2, np.random.default_rng(0)).centres.ravel().tolist())
    [0.5, 10.5]
    """
    norms = (rows * rows).sum(axis=1)
    results = (_lloyd(rows, _spread_out(rows, norms, count, rng)) for _ in range(STARTS))
    _, best = min(results, key=lambda result: result[0])
    return best


def cluster_sums(rows: Any, labels: NDArray[np.integer], count: int) -> Any:
    """The sum of the rows of each label, sparse if they are."""
    cells = np.ones(len(labels), rows.dtype), (labels, np.arange(len(labels)))
    return csr_array(cells, shape=(count, len(labels))) @ rows


def _spread_out(rows: Any, norms: Floats, count: int, rng: np.random.Generator) -> Floats:
    """Greedy k-means++: each centre is the best of a few rows drawn by their squared distance."""
    columns = rows.T.tocsr() if issparse(rows) else rows.T

    def squared_distances(picks: NDArray[np.int64]) -> Floats:
        return np.maximum(norms[picks, None] - 2 * _dense(rows[picks] @ columns) + norms, 0)

    picks = [rng.integers(len(norms))]
    (nearest,) = squared_distances(np.array(picks))
    for _ in range(count - 1):
        chances = nearest.cumsum(dtype=np.float64)
        tried = chances.searchsorted(rng.random(2 + int(np.log(count))) * chances[-1])
        after = np.minimum(nearest, squared_distances(tried))
        best = after.sum(axis=1).argmin()
        picks.append(tried[best])
        nearest = after[best]
    return _dense(rows[picks])


def _lloyd(rows: Any, centres: Floats) -> tuple[float, Clustering]:
    """The error and the clustering. Distances lack each row's own norm, which changes no choice."""
    labels = np.full(rows.shape[0], -1)
    for _ in range(MOST_STEPS):
        distances = rows @ (-2 * centres.T)
        distances += (centres**2).sum(axis=1)
        previous, labels = labels, distances.argmin(axis=1)
        if (labels == previous).all():
            break
        sizes = np.bincount(labels, minlength=len(centres)).astype(centres.dtype)[:, None]
        sums = _dense(cluster_sums(rows, labels, len(centres)))
        np.divide(sums, sizes, out=centres, where=sizes > 0)
    return float(distances.min(axis=1).sum()), Clustering(centres, labels)


def _dense(rows: Any) -> Floats:
    return rows.toarray() if issparse(rows) else rows
