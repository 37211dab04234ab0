"""One level of UNC: the profiles of some sessions, with no tree above them."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from profiling.core.hunc.extraction import extend
from profiling.core.hunc.landscape import Landscape, Prototype
from profiling.core.hunc.niches import evolved_niches, obvious_niches
from profiling.core.hunc.refinement import refine
from profiling.core.hunc.variants import variant_pairs
from profiling.core.progress import Progress, between, quiet

OBVIOUS_ROUNDS = 3
"""The most times that the obvious niches are sought again, in what is still unexplained."""
NOVELTY = 0.2
"""What an evolved niche must gain for each session it wins, lest it only cut a profile anew."""


def find_profiles(
    landscape: Landscape,
    known: Iterable[Prototype],
    rng: np.random.Generator,
    progress: Progress = quiet,
) -> list[Prototype]:
    """Start from the known and the obvious niches, and evolve more on what they do not explain.

    In this order the seed has little say in the large profiles, which any search would find.
    """
    chosen = extract(landscape, obvious_niches(landscape).union(known))
    chosen = _search(landscape, chosen, obvious_niches, OBVIOUS_ROUNDS, between(progress, 0.2, 0.5))
    evolved, rounds = partial(evolved_niches, rng=rng), landscape.settings.rounds
    return _search(landscape, chosen, evolved, rounds, between(progress, 0.5, 1), NOVELTY)


def extract(landscape: Landscape, candidates: Iterable[Prototype]) -> list[Prototype]:
    """The profiles that some candidates lead to."""
    return refine(landscape, extend(landscape, [], candidates))


def _search(
    landscape: Landscape,
    chosen: list[Prototype],
    niches_of: Callable[[Landscape], Iterable[Prototype]],
    rounds: int,
    progress: Progress,
    novelty: float = 0,
) -> list[Prototype]:
    """Search what is unexplained, round by round, until one changes nothing."""
    for number in range(rounds):
        progress("Searching for profiles", number / rounds)
        extended = extend(landscape, chosen, niches_of(landscape.unexplained(chosen)), novelty)
        new = _less_variants(landscape, chosen, extended[len(chosen) :])
        if not new or (refined := refine(landscape, chosen + new)) == chosen:
            break
        chosen = refined
    return chosen


def _less_variants(
    landscape: Landscape, chosen: list[Prototype], new: list[Prototype]
) -> list[Prototype]:
    """The new prototypes that are no variant of a chosen one."""
    pairs = variant_pairs(landscape, chosen + new) if new else []
    variants = {later for earlier, later in pairs if earlier < len(chosen)}
    return [each for place, each in enumerate(new, len(chosen)) if place not in variants]
