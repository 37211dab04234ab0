"""Points as a space for the niche search: 8 bits a column, Euclidean distance."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from scipy.special import chdtri

from profiling.core.arrays import Floats
from profiling.core.hunc.points.cloud import Cloud
from profiling.core.hunc.points.settings import FEWEST_MEMBERS, PointSettings
from profiling.core.hunc.search import Genomes, Population

TOP_CODE = 255
GOOD_FITNESS = 0.5
"""Half as dense as if all the points were spread evenly."""
NICHE_SHARE = 0.9
"""A niche reaches as far as this share of its cluster."""
CHANCE_POINTS = 2
"""Left out of a fitness, or a centre could win by shrinking onto a chance pair."""


def inlier_bound(dimensions: int, share: float) -> float:
    """The d²/σ² within which lies a share of a Gaussian cluster.

    >>> round(inlier_bound(2, 0.995), 1)
    10.6
    """
    return float(chdtri(dimensions, 1 - share))


@dataclass(frozen=True)
class PointSpace:
    cloud: Cloud
    settings: PointSettings

    def encode(self, centres: NDArray[np.floating]) -> Genomes:
        return np.rint(centres / self.cloud.widths * TOP_CODE).clip(0, TOP_CODE).astype(np.uint8)

    def decode(self, genomes: Genomes) -> Floats:
        return genomes * (self.cloud.widths / TOP_CODE)

    def seed(self, size: int, rng: np.random.Generator) -> Population:
        """Random points, each with the scale of its nearest neighbours."""
        cloud, points = self.cloud, self.cloud.points
        genomes = self.encode(points[rng.choice(len(points), size, replace=size > len(points))])
        distances = cdist(self.decode(genomes), points, "sqeuclidean")
        nearest = min(2 * FEWEST_MEMBERS, len(points) - 1)
        scales = np.partition(distances, nearest)[:, nearest] / cloud.dimensions
        return self.evaluate(genomes, np.maximum(scales, cloud.least_scale))

    def breed(
        self, mothers: Population, fathers: Population, rng: np.random.Generator
    ) -> tuple[Genomes, Genomes]:
        """Exchange each column's bits below a random cut, and flip a few."""
        shape = mothers.genomes.shape
        mates = rng.random((shape[0], 1)) < self.settings.crossover
        tails = ((1 << rng.integers(0, 9, shape)) - 1) * mates
        exchanged = (mothers.genomes ^ fathers.genomes) & tails.astype(np.uint8)
        flips = np.packbits(rng.random((2, *shape, 8)) < self.settings.mutation, axis=-1)[..., 0]
        daughters = self._children(mothers, exchanged ^ flips[0])
        return daughters, self._children(fathers, exchanged ^ flips[1])

    def distance(self, genomes: Genomes, others: Genomes) -> Floats:
        return np.linalg.norm(self.decode(genomes) - self.decode(others), axis=1)

    def evaluate(self, genomes: Genomes, scales: Floats) -> Population:
        """One step of eq. 6, then eq. 5, both in the form that holds in any number of columns."""
        cloud, centres = self.cloud, self.decode(genomes)
        _, means, spreads = cloud.moments(cloud.bells(centres, scales))
        about_centres = spreads + ((means - centres) ** 2).sum(axis=1)
        widest = cloud.widths.max() ** 2
        scales = (2 * about_centres / cloud.dimensions).clip(cloud.least_scale, widest)
        members = (cloud.moments(cloud.bells(centres, scales)).masses - CHANCE_POINTS).clip(0)
        return Population(genomes, scales, members / len(cloud.points) * cloud.heights(scales))

    def _children(self, parents: Population, changes: Genomes) -> Genomes:
        """The parents with bits changed, then moved to the weighted mean, where the peak lies."""
        cloud, genomes = self.cloud, parents.genomes ^ changes
        # A good parent's child stays in its niche, or the densest cluster would draw them all.
        reach = inlier_bound(cloud.dimensions, NICHE_SHARE) * parents.scales
        strays = self.distance(genomes, parents.genomes) ** 2 > reach
        stays = strays & (parents.fitness > GOOD_FITNESS)
        genomes[stays] = parents.genomes[stays]
        return self.encode(cloud.moments(cloud.bells(self.decode(genomes), parents.scales)).means)
