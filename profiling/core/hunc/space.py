"""Sets of pages as the space of the niche search (section 5 of the paper).

A genome is a sorted row of page numbers, padded at the end with `BLANK`.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from profiling.core.arrays import Floats
from profiling.core.hunc.sample import draw
from profiling.core.hunc.search import Genomes, Population
from profiling.core.hunc.settings import HuncSettings
from profiling.core.similarity.index import Index, Reach

BLANK = np.iinfo(np.int32).max
MOST_PAGES, SPARE_PAGES = 100, 4
"""A genome has room for the longest session and a few pages more, up to the most."""
TRIES = 10
"""Sessions tried for each place in the first population."""
SCALE_RANGE = 0.6, 1.5
"""Of the niche scale. Left free, σ² grows until one niche holds everything, or falls to 0."""


@dataclass(frozen=True)
class SessionSpace:
    index: Index
    weights: Floats
    settings: HuncSettings
    _reaches: dict[bytes, Reach] = field(default_factory=dict)  # many children repeat a parent

    def seed(self, size: int, rng: np.random.Generator) -> Population:
        """Sessions in dense places, far apart. Seeds drawn blindly would mostly be strays."""
        tried = np.flatnonzero(draw(self.weights, TRIES * size, rng.random()))
        seeds = self.evaluate(self._encode(tried), np.full(len(tried), self.settings.scale))
        picks, distances = [], np.ones(len(self.weights))  # of each session from the nearest pick
        for _ in range(size):
            picks.append(np.argmax(seeds.fitness * distances[tried] ** 2))
            genome = seeds.genomes[picks[-1]]
            near, similarities = self.index.neighbours(genome[genome != BLANK])
            distances[near] = np.minimum(distances[near], 1 - similarities)
        return seeds.take(np.array(picks))

    def breed(
        self, mothers: Population, fathers: Population, rng: np.random.Generator
    ) -> tuple[Genomes, Genomes]:
        """Uniform crossover, then mutation. A child that is left no page is its parent again."""
        pairs, width = mothers.genomes.shape
        parents = np.concatenate([mothers.genomes, fathers.genomes])
        mates = np.concatenate([fathers.genomes, mothers.genomes])
        crossed = np.tile(rng.random(pairs) < self.settings.crossover, 2)
        given = (rng.random(parents.shape) < 0.5) & crossed[:, None] & ~_shared(parents, mates)
        kept = np.where(given, BLANK, parents)
        received = np.roll(np.where(given, parents, BLANK), pairs, axis=0)
        gained = self._mutate(kept, parents, rng)
        children = _as_genomes(np.column_stack([kept, received, gained]))[:, :width]
        children = np.where(children[:, :1] == BLANK, parents, children)
        return children[:pairs], children[pairs:]

    def distance(self, genomes: Genomes, others: Genomes) -> Floats:
        sizes = (genomes != BLANK).sum(axis=1) * (others != BLANK).sum(axis=1)
        return 1 - _shared(genomes, others).sum(axis=1) / np.sqrt(sizes)

    def evaluate(self, genomes: Genomes, scales: Floats) -> Population:
        """One step of equation 6 on each scale, and then the fitness of equation 5."""
        sessions, similarities = zip(*map(self._reach, genomes), strict=True)
        # From here on, a cell for each genome and each session near it.
        rows = np.repeat(np.arange(len(genomes)), [*map(len, sessions)])
        counts = self.weights.take(np.concatenate(sessions))
        squared = (1 - np.concatenate(similarities)) ** 2

        def weights_at(scales: Floats) -> Floats:
            return counts * np.exp(squared * (-0.5 / scales).take(rows))

        def sums(cells: Floats) -> Floats:
            return np.bincount(rows, cells, len(genomes)).astype(np.float64)

        weights = weights_at(scales)
        mass = sums(weights)
        scales = np.divide(sums(weights * squared), mass, out=scales.copy(), where=mass > 0)
        floor, cap = (bound * self.settings.scale for bound in SCALE_RANGE)
        scales = scales.clip(floor, cap)
        return Population(genomes, scales, sums(weights_at(scales)) / scales)

    def _reach(self, genome: Genomes) -> Reach:
        if (key := genome.tobytes()) not in self._reaches:
            pages = genome[genome != BLANK]
            self._reaches[key] = self.index.neighbours(pages, self.settings.min_similarity)
        return self._reaches[key]

    def _encode(self, sessions: NDArray[np.int64]) -> Genomes:
        sets = self.index.sets
        width = min(sets.lengths.max() + SPARE_PAGES, MOST_PAGES)
        cells = sets.offsets[sessions, None] + np.arange(width)
        within = cells < sets.offsets[sessions + 1, None]
        return np.where(within, sets.pages.take(cells, mode="clip"), BLANK)

    def _mutate(self, children: Genomes, parents: Genomes, rng: np.random.Generator) -> Genomes:
        """Blank a page of some children, and return a new page (or a blank) for each.

        Among thousands of URLs a random one is never of use, so it comes from a session that holds
        one of the parent's pages.
        """
        sets, starts, rows = self.index.sets, self.index.holder_offsets, np.arange(len(parents))
        mutates, gains = rng.random(len(rows)) < self.settings.mutation, rng.random(len(rows)) < 0.5
        places = rng.integers((parents != BLANK).sum(axis=1))
        pages = parents[rows, places]
        holders = self.index.holders[rng.integers(starts[pages], starts[pages + 1])]
        gained = sets.pages[rng.integers(sets.offsets[holders], sets.offsets[holders + 1])]
        loses = mutates & ~gains
        children[rows[loses], places[loses]] = BLANK
        return np.where(mutates & gains, gained, BLANK)


def _as_genomes(rows: Genomes) -> Genomes:
    """Sorted, and with each page once."""
    rows = np.sort(rows, axis=1)
    rows[:, 1:][rows[:, 1:] == rows[:, :-1]] = BLANK
    return np.sort(rows, axis=1)


def _shared(genomes: Genomes, others: Genomes) -> NDArray[np.bool_]:
    """Whether each page of each genome is also in the same row of `others`."""
    shifts = np.arange(len(genomes))[:, None] * (BLANK + 1)  # makes all the rows one sorted run
    sought, run = genomes + shifts, (others + shifts).ravel()
    return (run.take(run.searchsorted(sought), mode="clip") == sought) & (genomes != BLANK)
