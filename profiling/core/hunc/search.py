"""The niche search of UNC: deterministic crowding over any space of candidate centres."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from profiling.core.arrays import Floats

Genomes = NDArray[Any]
"""One row for each candidate centre, coded as its space likes."""


class Population(NamedTuple):
    genomes: Genomes
    scales: Floats  # σ²
    fitness: Floats

    def take(self, which: NDArray[Any]) -> "Population":
        return Population(self.genomes[which], self.scales[which], self.fitness[which])

    def replaced(self, rows: NDArray[np.int64], others: "Population") -> "Population":
        """A copy in which others take the places of some members."""
        result = Population(*(column.copy() for column in self))
        result.genomes[rows], result.scales[rows], result.fitness[rows] = others
        return result


class Space(Protocol):
    """What the search needs to know of the data. Each method works on many rows at once."""

    def seed(self, size: int, rng: np.random.Generator) -> Population:
        """A first, evaluated population of exactly this size."""

    def breed(
        self, mothers: Population, fathers: Population, rng: np.random.Generator
    ) -> tuple[Genomes, Genomes]:
        """Two children of each pair, by crossover and mutation."""

    def distance(self, genomes: Genomes, others: Genomes) -> Floats:
        """How far apart two sets of centres are, row by row."""

    def evaluate(self, genomes: Genomes, scales: Floats) -> Population:
        """The centres with their scales improved from the given ones, and their fitness."""


def evolve(
    space: Space, size: int, generations: int, rng: np.random.Generator
) -> Iterator[Population]:
    """The first population and then each generation. A row keeps to its niche throughout."""
    population = space.seed(size, rng)
    yield population
    for _ in range(generations):
        population = _crowd(space, population, rng)
        yield population


def _crowd(space: Space, population: Population, rng: np.random.Generator) -> Population:
    """Pair everyone off. A child inherits its nearer parent's scale, and its place if fitter."""
    pairs = len(population.fitness) // 2
    rows = rng.permutation(len(population.fitness))[: 2 * pairs]
    parents = population.take(rows)
    mothers, fathers = population.take(rows[:pairs]), population.take(rows[pairs:])
    children = _beside_nearer_parents(space, parents, *space.breed(mothers, fathers, rng))
    rivals = space.evaluate(children, parents.scales)
    wins = rivals.fitness > parents.fitness
    return population.replaced(rows[wins], rivals.take(wins))


def _beside_nearer_parents(
    space: Space, parents: Population, daughters: Genomes, sons: Genomes
) -> Genomes:
    """Each pair's children, whichever way round puts them nearer to their mother and father."""
    straight, crossed = np.concatenate([daughters, sons]), np.concatenate([sons, daughters])
    saved = space.distance(parents.genomes, straight) - space.distance(parents.genomes, crossed)
    swaps = saved[: len(sons)] + saved[len(sons) :] > 0
    return np.where(np.concatenate([swaps, swaps])[:, None], crossed, straight)
