"""How well each profile comes back when the sessions are resampled (Hennig's cluster bootstrap)."""

from collections.abc import Callable, Sequence

import numpy as np

from profiling.core.arrays import Floats
from profiling.core.hunc.landscape import Landscape, Prototype
from profiling.core.progress import Progress


def steadiness(
    landscape: Landscape,
    prototypes: Sequence[Prototype],
    find_again: Callable[[Landscape], Sequence[Prototype]],
    rng: np.random.Generator,
    progress: Progress,
) -> Floats:
    """For each profile, the mean Jaccard index of its sessions and those of its best match."""
    resamples, total = landscape.settings.resamples, np.zeros(len(prototypes))
    for number in range(resamples):
        progress("Measuring steadiness", number / resamples)
        found = find_again(landscape.weighted(rng.poisson(landscape.weights).astype(np.float64)))
        total += _jaccard(landscape, prototypes, found).max(axis=1, initial=0)
    return total / resamples


def _jaccard(
    landscape: Landscape, ones: Sequence[Prototype], others: Sequence[Prototype]
) -> Floats:
    """Of the sessions of each of some profiles, with those of each of some others."""
    # Row and column 0 are for the sessions that have no profile.
    shared = np.zeros((len(ones) + 1, len(others) + 1))
    cells = landscape.partition(ones).nearest + 1, landscape.partition(others).nearest + 1
    np.add.at(shared, cells, landscape.weights)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    return (shared / np.maximum(either, 1))[1:, 1:]
