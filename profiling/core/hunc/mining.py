"""H-UNC from end to end: sessions in, a tree of profiles out."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from profiling.core.hunc.assembly import Assembly
from profiling.core.hunc.branches import Branch
from profiling.core.hunc.landscape import Landscape, Prototype
from profiling.core.hunc.niches import obvious_niches
from profiling.core.hunc.noise import without_noise
from profiling.core.hunc.portions import Portion
from profiling.core.hunc.reasons import reason
from profiling.core.hunc.sample import Sample
from profiling.core.hunc.settings import TOP_DOWN, HuncSettings
from profiling.core.hunc.steadiness import steadiness
from profiling.core.hunc.tally import Tally
from profiling.core.hunc.top_down import Search, top_down
from profiling.core.hunc.unc import extract, find_profiles
from profiling.core.profiles import Tree
from profiling.core.progress import Progress, between, quiet
from profiling.core.sessions.table import Sessions

DEFAULTS = HuncSettings()


def mine(data: Any, settings: HuncSettings = DEFAULTS, progress: Progress = quiet) -> Tree:
    """The profiles of `Sessions`, a sessions-by-pages matrix, or a list of URLs for each session.

    >>> tree = mine([["/courses", "/fees"]] * 30 + [["/jobs"]] * 20 + [["/lost"]])
    >>> [(leaf.name, leaf.kind, leaf.sessions) for leaf in tree.leaves], tree.unassigned
    ([('Courses and Fees', 'journey', 30), ('Jobs', 'landing', 20)], 1)
    """
    if not isinstance(data, Sessions):
        data = Sessions.from_matrix(data) if hasattr(data, "shape") else Sessions.from_lists(data)
    return merge_portions([Portion(Sample.of(data), niches=[])], [data], settings, progress)


def merge_portions(
    portions: Iterable[Portion],
    sessions: Iterable[Sessions],
    settings: HuncSettings = DEFAULTS,
    progress: Progress = quiet,
) -> Tree:
    """One tree from mined portions. Their `sessions` are read once more, in turn, to count them."""
    progress("Merging portions", 0)
    whole = Portion.total(portions)
    landscape, rng = Landscape.of(whole.sample, settings), np.random.default_rng(settings.seed)

    search = partial(find_profiles, rng=rng)
    found = search(landscape, whole.prototypes(), progress=between(progress, 0.1, 0.4))
    niches = without_noise(landscape, found)
    prototypes, branches = _leaves(landscape, niches, search, between(progress, 0.4, 0.5))

    find_again = partial(_leaves_among, obvious_niches(landscape).union(found, prototypes))
    steady = steadiness(landscape, prototypes, find_again, rng, between(progress, 0.5, 0.7))
    tally = _count(landscape, prototypes, sessions, between(progress, 0.7, 1))

    tree = Assembly(landscape, prototypes, steady, tally).tree(branches)
    why = reason(tree, landscape, prototypes, by_chance=niches != found)
    return replace(tree.cut(settings.levels), reason=why)


def _leaves(
    landscape: Landscape, niches: list[Prototype], search: Search, progress: Progress = quiet
) -> tuple[list[Prototype], list[Branch] | None]:
    """The leaves' prototypes, and their branches unless those are to be made bottom-up."""
    if landscape.settings.hierarchy == TOP_DOWN:
        return top_down(landscape, niches, search, progress)
    return niches, None


def _leaves_among(candidates: set[Prototype], landscape: Landscape) -> list[Prototype]:
    """The leaves' prototypes by extraction alone, with no new search."""
    niches = extract(landscape, candidates)
    prototypes, _ = _leaves(landscape, niches, lambda part, _: extract(part, candidates))
    return prototypes


def _count(
    landscape: Landscape,
    prototypes: list[Prototype],
    sessions: Iterable[Sessions],
    progress: Progress,
) -> Tally:
    tally = Tally([landscape.urls(prototype) for prototype in prototypes], landscape.settings)
    for portion in sessions:
        progress("Assigning sessions", min(1, tally.sessions / max(1, landscape.weights.sum())))
        tally.add(portion)
    return tally
