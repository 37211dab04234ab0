"""What can be chosen about clustering points, and its limits."""

from dataclasses import dataclass

from profiling.core.options import Settings, option

MOST_POINTS = 50_000
MOST_COLUMNS = 10
FEWEST_MEMBERS = 10  # the paper's N_min


@dataclass(frozen=True)
class PointSettings(Settings):
    seed: int = option(0, "Seed", "The same seed gives the same result.", low=0, high=2**32 - 1)
    units: str = option(
        "auto",
        "Units",
        "Distances only make sense when the columns are on like scales.",
        choices={
            "auto": "Whichever fits better",
            "same": "Take the numbers as they are",
            "scaled": "Scale each column to its range",
        },
        advanced=True,
    )
    population: int = option(
        100,
        "Population",
        "Candidate centres in each generation. A small cluster needs one to start near it.",
        low=2,
        high=300,
        advanced=True,
    )
    generations: int = option(
        10, "Generations", "How long the candidates evolve.", low=0, high=100, advanced=True
    )
    crossover: float = option(
        0.9,
        "Crossover",
        "The chance that two parents exchange bits.",
        low=0,
        high=1,
        advanced=True,
    )
    mutation: float = option(
        0.04, "Mutation", "The chance that a child's bit flips.", low=0, high=0.5, advanced=True
    )
    confidence: float = option(
        0.995,
        "Inlier share",
        "The share of a cluster that its bound holds, by the chi-squared law.",
        low=0.5,
        high=0.9999,
        advanced=True,
    )
