"""What can be chosen about a run."""

from dataclasses import dataclass

from profiling.core.options import Settings, option
from profiling.core.profiles import CORE_WEIGHT
from profiling.core.similarity import SIMILARITIES

INTERESTS, BOTTOM_UP, TOP_DOWN = "interests", "bottom-up", "top-down"
HIERARCHIES = {
    INTERESTS: "Interests: find broad interests, then the profiles inside each",
    BOTTOM_UP: "Bottom-up: find specific profiles, then group them",
    TOP_DOWN: "Top-down: the paper's recursion",
}
USUAL_JOURNEYS, MOST_PROFILES = 70, 300
GROUPED_LEVELS = 3
"""Unless top-down, a tree has at least this many levels or is a cut of one that has."""


@dataclass(frozen=True)
class HuncSettings(Settings):
    levels: int = option(
        3,
        "Depth",
        "The most levels in the tree (the paper's L). Fewer levels give broader profiles.",
        low=1,
        high=6,
    )
    similarity: str = option(
        "cosine",
        "Similarity",
        "What makes two sessions alike. Site structure gives broader profiles, and needs folders.",
        choices=SIMILARITIES,
    )
    seed: int = option(
        0,
        "Seed",
        "Starts the random search. The same sessions and seed give the same tree.",
        low=0,
        high=2**31 - 1,
    )
    hierarchy: str = option(
        INTERESTS,
        "Hierarchy",
        "How the levels are made. Only interests hold nearly every session at level 1.",
        choices=HIERARCHIES,
        advanced=True,
    )
    max_interests: int = option(
        12,
        "Most interests",
        "Related interests are merged until there are no more than this, besides the home page.",
        low=2,
        high=30,
        advanced=True,
    )
    split_size: int = option(
        0,
        "Sessions needed to split",
        "Only a profile with more sessions than this gets children (N_split; the paper has 50).",
        low=0,
        high=10**9,
        advanced=True,
    )
    split_variance: float = option(
        0.0,
        "Variance needed to split",
        "Only a profile with at least this variance gets children (σ²_split).",
        low=0,
        high=1,
        advanced=True,
    )
    min_similarity: float = option(
        0.4,
        "Least similarity",
        "A session less like its nearest profile than this is in the rest of its interest.",
        low=0.05,
        high=0.9,
        advanced=True,
    )
    min_sessions: int = option(
        4,
        "Smallest profile",
        "A profile must explain at least this many people's sessions that no other does (N_min).",
        low=2,
        high=10**9,
        advanced=True,
    )
    min_share: float = option(
        0.0015,
        "Smallest share",
        "It must also explain this share of all sessions; a journey, of those of several pages.",
        low=0,
        high=0.5,
        advanced=True,
    )
    max_journeys: int = option(
        0,
        "Most journeys",
        "The most specific profiles of several pages; those that explain most are kept. At 0 it "
        f"is {USUAL_JOURNEYS}, or as many as stand clearly apart if they are more.",
        low=0,
        high=MOST_PROFILES,
        advanced=True,
    )
    max_landings: int = option(
        30,
        "Most landings",
        "The most profiles of one page. They are counted apart, so they take no journey's place.",
        low=0,
        high=MOST_PROFILES,
        advanced=True,
    )
    scale: float = option(
        0.13,
        "Niche scale",
        "The σ² at which niches are compared. A larger one gives fewer and looser profiles.",
        low=0.02,
        high=0.5,
        advanced=True,
    )
    core_weight: float = option(
        CORE_WEIGHT,
        "Core weight",
        "A session whose robust weight is above this is in its profile's core (w_min).",
        low=0,
        high=0.99,
        advanced=True,
    )
    population: int = option(
        40,
        "Population",
        "How many candidate profiles evolve together (N_P; the paper has 20).",
        low=2,
        high=200,
        advanced=True,
    )
    generations: int = option(
        10,
        "Generations",
        "How long each population evolves. At 0 its candidates are only moved to their peaks.",
        low=0,
        high=100,
        advanced=True,
    )
    rounds: int = option(
        8,
        "Rounds",
        "The most populations to evolve, each on what is unexplained, until one finds nothing.",
        low=1,
        high=30,
        advanced=True,
    )
    crossover: float = option(
        0.9,
        "Crossover",
        "The chance that two parents exchange pages (P_c).",
        low=0,
        high=1,
        advanced=True,
    )
    mutation: float = option(
        0.3,
        "Mutation",
        "The chance that a child loses a page, or gains one from a session like it.",
        low=0,
        high=1,
        advanced=True,
    )
    resamples: int = option(
        3,
        "Resamples",
        "How many times the profiles are found again in resampled sessions, to measure steadiness.",
        low=1,
        high=30,
        advanced=True,
    )

    @property
    def cuts_leaves(self) -> bool:
        """Whether the last level holds groups of the most specific profiles, in their place."""
        return self.hierarchy != TOP_DOWN and self.levels < GROUPED_LEVELS

    def splits(self, sessions: float, variance: float) -> bool:
        """The paper's test of whether a profile is large and loose enough to have children."""
        return sessions > self.split_size and variance >= self.split_variance
