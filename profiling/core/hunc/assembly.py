"""From counted leaves and the branches above them to a tree of named profiles."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from profiling.core.arrays import Floats
from profiling.core.hunc.bottom_up import group_journeys, group_landings
from profiling.core.hunc.branches import Branch, leaves_of, only
from profiling.core.hunc.landscape import Landscape, Prototype, kind_of
from profiling.core.hunc.settings import BOTTOM_UP, GROUPED_LEVELS
from profiling.core.hunc.tally import Tally
from profiling.core.naming import with_names
from profiling.core.profiles import JOURNEY, LANDING, Profile, Tree

STRONG_CORE, STRONG_SHARE = 20, 0.01
"""A profile is weak if its core is under the paper's 20 sessions, or 1% of a small site's."""
STEADY = 0.5
"""It is also weak if it is less steady than this."""
LANDED = 0.9
"""The weight of a landing's page. By site structure, one page may stand for its whole folder."""

Place = tuple[int, ...]
"""A profile's rank among its siblings, after those of its ancestors."""


class Assembly:
    """A leaf is known by its prototype's place. Those that were given no session are left out."""

    def __init__(
        self, landscape: Landscape, prototypes: Sequence[Prototype], steady: Floats, tally: Tally
    ) -> None:
        self._landscape, self._settings = landscape, landscape.settings
        self._steadiness, self._tally = steady, tally
        self._members = landscape.partition(prototypes).members
        leaves = [leaf for leaf in range(len(prototypes)) if tally.size(leaf)]
        self._urls = {leaf: tally.urls([leaf]) for leaf in leaves}
        self._measures = {leaf: tally.measures(leaf) for leaf in leaves}
        self._landings = {
            leaf: tally.prototypes[leaf][0]
            for leaf, urls in self._urls.items()
            if kind_of(prototypes[leaf]) == LANDING and max(urls.values()) >= LANDED
        }

    def tree(self, mined: list[Branch] | None) -> Tree:
        """With the branches that were `mined`, or else by grouping the leaves."""
        placed, sessions = self._place(self._roots(mined)), self._tally.sessions
        tree = Tree(
            profiles=tuple(placed[place] for place in sorted(placed)),
            sessions=sessions,
            unassigned=sessions - sum(each.sessions for each in self._measures.values()),
            similarity=self._settings.similarity,
            min_similarity=self._settings.min_similarity,
        )
        return with_names(tree)

    def _roots(self, mined: list[Branch] | None) -> list[Branch]:
        journeys = {leaf: urls for leaf, urls in self._urls.items() if leaf not in self._landings}
        if mined is not None:
            return only(mined, {leaf: leaf for leaf in journeys}) + list(self._landings)
        levels = max(self._settings.levels, GROUPED_LEVELS)
        return group_journeys(journeys, levels) + group_landings(self._landings)

    def _place(self, roots: list[Branch]) -> dict[Place, Profile]:
        """Number the profiles level by level, so that a cut leaves no gap in the ids."""
        placed: dict[Place, Profile] = {}
        queue: deque[tuple[Place, list[Branch]]] = deque([((), roots)])
        while queue:
            above, branches = queue.popleft()
            parent, level = placed[above].id if above else None, len(above) + 1
            siblings = [(self._profile(leaves_of(branch)), branch) for branch in branches]
            siblings.sort(key=lambda each: (each[0].kind == LANDING, -each[0].sessions))
            for rank, (profile, branch) in enumerate(siblings):
                place = (*above, rank)
                placed[place] = replace(profile, id=len(placed) + 1, parent=parent, level=level)
                if isinstance(branch, list) and not profile.prototypes:
                    queue.append((place, branch))
        return placed

    def _profile(self, leaves: list[int]) -> Profile:
        """Of some leaves together, unnamed and unplaced."""
        sizes, cores, robust, variances = zip(*map(self._measures.__getitem__, leaves), strict=True)
        single, sessions = len(leaves) == 1, sum(sizes)
        variance = variances[0] if single else self._variance(leaves)
        steadiness = float(self._steadiness[leaves] @ sizes / sessions)
        strong = min(STRONG_CORE, STRONG_SHARE * self._tally.sessions)
        is_leaf = single or self._closes(sessions, variance)
        return Profile(
            id=0,
            parent=None,
            level=0,
            kind=LANDING if leaves[0] in self._landings else JOURNEY,
            name="",
            sessions=sessions,
            core_sessions=sum(cores),
            robust_sessions=round(sum(robust), 1),
            variance=round(variance, 6),
            urls=self._urls[leaves[0]] if single else self._tally.urls(leaves),
            weak=sum(cores) < strong or steadiness < STEADY,
            steadiness=round(steadiness, 2),
            prototypes=[self._tally.prototypes[leaf] for leaf in leaves] if is_leaf else [],
            variances=[round(each, 6) for each in variances] if is_leaf and not single else [],
        )

    def _closes(self, sessions: int, variance: float) -> bool:
        """Whether a group is too small or too tight to split. Top-down has stopped at such."""
        settings = self._settings
        return settings.hierarchy == BOTTOM_UP and not settings.splits(sessions, variance)

    def _variance(self, leaves: list[int]) -> float:
        """A parent's, about its own main pages, in the sample."""
        landscape = self._landscape
        members = np.concatenate([self._members[leaf] for leaf in leaves])
        similarities = landscape.forced_partition([landscape.consensus(members)]).scores[members]
        return float(np.average((1 - similarities) ** 2, weights=landscape.weights[members]))
