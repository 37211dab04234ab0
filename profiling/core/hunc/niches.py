"""Candidate profiles: the niches that evolution finds, and the obvious ones."""

from collections.abc import Iterator

import numpy as np

from profiling.core.arrays import Floats
from profiling.core.hunc.landscape import Landscape, Prototype
from profiling.core.hunc.sample import draw
from profiling.core.hunc.search import Population, evolve
from profiling.core.hunc.space import BLANK, SessionSpace

SEARCH_SIZE = 2_000
"""Sessions on which a population's fitness is measured."""
OBVIOUS = 100
"""The candidates of each obvious sort, unless more profiles than this are allowed."""
SPREAD_BUDGET = 1_000_000
"""Candidates times sessions. On a small site every session can be a candidate."""


def obvious_niches(landscape: Landscape) -> set[Prototype]:
    """The most opened pages, the commonest sessions, and an even spread of the others."""
    journeys = landscape.journey_weights
    count = max(OBVIOUS, landscape.settings.max_landings, landscape.settings.max_journeys)
    sessions = _heaviest(journeys, count) + _heaviest(landscape.weights - journeys, count)
    if journeys.any():
        spread = draw(journeys, max(count, SPREAD_BUDGET // len(journeys)))
        sessions += np.flatnonzero(spread).tolist()
    pages = _heaviest(landscape.opened, count)
    return {(page,) for page in pages} | set(map(landscape.session, sessions))


def evolved_niches(landscape: Landscape, rng: np.random.Generator) -> set[Prototype]:
    """The members of the last generation."""
    if not landscape.weights.any():
        return set()
    *_, last = populations(landscape, rng)
    return distinct(last)


def populations(landscape: Landscape, rng: np.random.Generator) -> Iterator[Population]:
    """One round of the niche search, generation by generation."""
    settings, picks = landscape.settings, draw(landscape.weights, SEARCH_SIZE, rng.random())
    space = SessionSpace(landscape.index.take(picks > 0), picks[picks > 0] / SEARCH_SIZE, settings)
    return evolve(space, settings.population, settings.generations, rng)


def distinct(population: Population) -> set[Prototype]:
    return {tuple(genome[genome != BLANK].tolist()) for genome in population.genomes}


def _heaviest(weights: Floats, count: int) -> list[int]:
    """The places of the largest weights above 0. Of equal ones, the first."""
    places = np.flatnonzero(weights)
    if len(places) > count:
        places = np.flatnonzero(weights >= np.partition(weights[places], -count)[-count])
    return places[np.argsort(-weights[places], kind="stable")[:count]].tolist()
