"""Profiles and their tree: what mining gives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from profiling.core.arrays import Floats, Ints
from profiling.core.sessions.table import Sessions

T = TypeVar("T", int, str)
Weights = Mapping[str, float]
"""For each URL, the share of a profile's sessions that opened it."""

JOURNEY, LANDING = "journey", "landing"
MAIN_SHARE = 0.45
"""A page stands for a profile when at least this share of its sessions opened it."""
CORE_WEIGHT = 0.6
"""By default, a session is in its profile's core when its robust weight is above this."""


def heaviest_first(urls: Weights) -> list[str]:
    """Equal weights are in the order of their URLs."""
    return sorted(sorted(urls), key=urls.__getitem__, reverse=True)


def main_pages(urls: Weights) -> list[str]:
    """The pages that stand for a profile, heaviest first; if none is common enough, the heaviest.

    >>> main_pages({"/fees": 0.6, "/": 0.2, "/courses": 0.9})
    ['/courses', '/fees']
    """
    floor = min(MAIN_SHARE, max(urls.values(), default=0))
    return heaviest_first({url: weight for url, weight in urls.items() if weight >= floor})


def in_precedence(prototypes: Iterable[tuple[T, ...]], similarity: str) -> list[tuple[T, ...]]:
    """In the order in which they claim a session that is equally near to them.

    At an equal cosine the longer has more pages in common with the session: two pages of a journey
    say more than that one of them is a landing. At an equal MinPC the shorter lacks fewer.
    """
    return sorted(sorted(prototypes), key=len, reverse=similarity != "minpc")


def robust_weights(similarities: float | Floats, variance: float | Floats) -> Floats:
    """How typical sessions are of a profile: exp(−d²/2σ²), where d = 1 − similarity."""
    return np.exp((1 - similarities) ** 2 / (-2 * variance - 1e-9))  # equal sessions have σ² = 0


class Assignment(NamedTuple):
    """For each session, in order."""

    profiles: Ints  # a leaf's id, or 0 for none
    weights: NDArray[np.float32]  # how typical of that leaf; 0 for none


@dataclass(frozen=True)
class Profile:
    """A group of like sessions. The measures are those of section 3.4 of the H-UNC paper."""

    id: int
    parent: int | None
    level: int
    kind: str  # LANDING: one page, or a parent of such. Otherwise JOURNEY.
    name: str
    sessions: int
    core_sessions: int
    robust_sessions: float
    variance: float
    urls: dict[str, float]  # the share of its sessions that opened each page, heaviest first
    weak: bool = False
    steadiness: float = 1.0  # how well it comes back when mined from resampled sessions, 0 to 1
    # What sessions are compared with. Only a leaf has any: one, or more if the tree was cut there.
    prototypes: list[list[str]] = field(default_factory=list)
    # If it has several, the variance of each one's sessions, so that a cut changes no fit.
    variances: list[float] = field(default_factory=list)

    def niches(self) -> list[tuple[list[str], float]]:
        """Each prototype, with the variance by which its sessions are weighed."""
        variances = self.variances or [self.variance] * len(self.prototypes)
        return list(zip(self.prototypes, variances, strict=True))


@dataclass(frozen=True)
class Tree:
    """Profiles in reading order: each before its children, journeys before landings."""

    profiles: tuple[Profile, ...]
    sessions: int
    unassigned: int
    reason: str = ""  # why there is no profile, only one, or fewer than the sessions hold
    similarity: str = "cosine"
    min_similarity: float = 0.4

    @cached_property
    def by_id(self) -> dict[int, Profile]:
        return {profile.id: profile for profile in self.profiles}

    @cached_property
    def leaves(self) -> tuple[Profile, ...]:
        return tuple(profile for profile in self.profiles if profile.id not in self._children)

    @cached_property
    def _children(self) -> dict[int | None, list[Profile]]:
        children: dict[int | None, list[Profile]] = {}
        for profile in self.profiles:
            children.setdefault(profile.parent, []).append(profile)
        return children

    @property
    def depth(self) -> int:
        return max((profile.level for profile in self.profiles), default=0)

    def children(self, parent: int | None) -> list[Profile]:
        """The profiles just below one, or with None those of level 1."""
        return list(self._children.get(parent, []))

    def leaves_below(self, profile: Profile) -> list[Profile]:
        """The leaves that make up a profile: itself, if it is one."""
        below = [leaf for child in self.children(profile.id) for leaf in self.leaves_below(child)]
        return below or [profile]

    def cut(self, levels: int) -> Tree:
        """The same tree without what lies below a level. Ids, names and measures do not change."""

        def as_leaf(profile: Profile) -> Profile:
            if not self.children(profile.id):
                return profile
            niches = [niche for leaf in self.leaves_below(profile) for niche in leaf.niches()]
            prototypes, variances = [pages for pages, _ in niches], [each for _, each in niches]
            return replace(profile, prototypes=prototypes, variances=variances)

        kept = (profile for profile in self.profiles if profile.level <= levels)
        return replace(self, profiles=tuple(as_leaf(p) if p.level == levels else p for p in kept))

    def nearest(self, sessions: Sessions, least: float = 0.0) -> tuple[Ints, Floats]:
        """Each session's nearest leaf (0 if none is alike, or `least` alike), and similarity."""
        leaves, similarities, _ = self._nearest(sessions, least)
        return leaves, similarities

    def assign(self, sessions: Sessions) -> Assignment:
        """Put any sessions, mined or new, each into its nearest leaf if that is near enough."""
        leaves, similarities, variances = self._nearest(sessions, self.min_similarity)
        weights = robust_weights(similarities, variances) * (leaves > 0)
        return Assignment(leaves, weights.astype(np.float32))

    def _nearest(self, sessions: Sessions, least: float) -> tuple[Ints, Floats, Floats]:
        """For each session: the leaf, similarity and variance of its nearest prototype."""
        from profiling.core.similarity.nearest import nearest_prototypes  # pages need no numba

        owners = {
            tuple(pages): (leaf.id, variance)
            for leaf in self.leaves
            for pages, variance in leaf.niches()
        }
        prototypes = in_precedence(owners, self.similarity)
        nearest, similarities = nearest_prototypes(sessions, prototypes, self.similarity, least)
        ids, variances = zip((0, 0.0), *(owners[pages] for pages in prototypes), strict=True)
        return np.array(ids, np.int32)[nearest + 1], similarities, np.array(variances)[nearest + 1]
