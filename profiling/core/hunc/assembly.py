"""From counted leaves and the branches above them to a tree of named profiles."""

from collections import Counter, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Floats
from profiling.core.hunc.bottom_up import group_journeys, group_landings
from profiling.core.hunc.branches import Branch, leaves_of, only, parent_of
from profiling.core.hunc.landscape import Landscape, Prototype
from profiling.core.hunc.settings import GROUPED_LEVELS, TOP_DOWN
from profiling.core.hunc.tally import Tally
from profiling.core.naming import with_names
from profiling.core.profiles import INTEREST, JOURNEY, LANDING, REST, Profile, Tree

STRONG_CORE, STRONG_SHARE = 20, 0.01
"""A profile is weak if its core is under the paper's 20 sessions, or 1% of a small site's."""
STEADY = 0.5
"""It is also weak if it is less steady than this."""
LANDED = 0.9
"""The weight of a landing's page. By site structure, one page may stand for its whole folder."""
KIND_ORDER = {JOURNEY: 0, LANDING: 1, REST: 2}

Place = tuple[int, ...]
"""A profile's rank among its siblings, after those of its ancestors."""


class Placed(NamedTuple):
    profile: Profile
    leaves: list[int]


class Assembly:
    """A leaf is known by its place in the tally. Those that were given no session are left out."""

    def __init__(
        self, landscape: Landscape, prototypes: Sequence[Prototype], steady: Floats, tally: Tally
    ) -> None:
        self._landscape, self._settings = landscape, landscape.settings
        self._steadiness, self._tally = steady, tally
        self._rests = range(len(prototypes), len(tally.prototypes))
        partition = landscape.partition(prototypes)
        left_over = np.where(partition.nearest < 0, landscape.interests, -1)
        self._members = partition.members + [
            np.flatnonzero(left_over == interest).astype(np.int32)
            for interest in range(len(self._rests))
        ]
        leaves = self._kept_leaves()
        self._urls = {leaf: tally.urls([leaf]) for leaf in leaves}
        self._measures = {leaf: tally.measures(leaf) for leaf in leaves}
        self._landings = {
            leaf: tally.prototypes[leaf][0]
            for leaf, urls in self._urls.items()
            if len(tally.prototypes[leaf]) == 1 and max(urls.values()) >= LANDED
        }

    def tree(self, mined: list[Branch] | None, titles: Mapping[str, str]) -> Tree:
        """With the branches that were `mined`, or else by grouping the leaves."""
        placed, sessions = self._place(self._roots(mined)), self._tally.sessions
        roots = (placed[place] for place in placed if len(place) == 1)
        ids = {self._tally.leaf_interests[leaves[0]]: root.id for root, leaves in roots}
        tree = Tree(
            profiles=tuple(placed[place].profile for place in sorted(placed)),
            sessions=sessions,
            unassigned=sessions - sum(each.sessions for each in self._measures.values()),
            similarity=self._settings.similarity,
            min_similarity=self._settings.min_similarity,
            interests=tuple(
                replace(interest, profile=ids.get(place, 0))
                for place, interest in enumerate(self._tally.interests)
            ),
        )
        opened = {
            profile.id: self._tally.opened(leaves)
            for profile, leaves in placed.values()
            if len(leaves) > 1 or profile.level == 1
        }
        return with_names(tree, opened, titles)

    def _kept_leaves(self) -> list[int]:
        """A rest that is all there is of its interest needs as many people as any profile."""
        tally, weights = self._tally, self._landscape.weights
        leaves = [leaf for leaf in range(len(tally.prototypes)) if tally.size(leaf)]
        counts = Counter(tally.leaf_interests[leaf] for leaf in leaves)
        return [
            leaf
            for leaf in leaves
            if leaf not in self._rests
            or counts[tally.leaf_interests[leaf]] > 1
            or weights[self._members[leaf]].sum() >= self._settings.min_sessions
        ]

    def _roots(self, mined: list[Branch] | None) -> list[Branch]:
        journeys = {leaf: urls for leaf, urls in self._urls.items() if self._kind(leaf) == JOURNEY}
        if mined is not None:
            return only(mined, {leaf: leaf for leaf in journeys}) + list(self._landings)
        levels = max(self._settings.levels, GROUPED_LEVELS)
        if not self._tally.interests:
            return group_journeys(journeys, levels) + group_landings(self._landings)
        by_interest = defaultdict(list)
        for leaf in self._urls:
            by_interest[self._tally.leaf_interests[leaf]].append(leaf)
        return [
            parent_of(
                group_journeys(
                    {each: journeys[each] for each in own if each in journeys}, levels - 1
                )
                + [each for each in own if each not in journeys]
            )
            for own in by_interest.values()
        ]

    def _place(self, roots: list[Branch]) -> dict[Place, Placed]:
        """Number the profiles level by level, so that a cut leaves no gap in the ids."""
        placed: dict[Place, Placed] = {}
        queue: deque[tuple[Place, list[Branch]]] = deque([((), roots)])
        while queue:
            above, branches = queue.popleft()
            parent, level = placed[above].profile.id if above else None, len(above) + 1
            are_interests = level == 1 and bool(self._tally.interests)
            siblings = [(self._profile(leaves_of(each), are_interests), each) for each in branches]
            order = {} if are_interests else KIND_ORDER
            siblings.sort(key=lambda each: (order.get(each[0].kind, 0), -each[0].sessions))
            for rank, (profile, branch) in enumerate(siblings):
                place = (*above, rank)
                numbered = replace(profile, id=len(placed) + 1, parent=parent, level=level)
                placed[place] = Placed(numbered, leaves_of(branch))
                if isinstance(branch, list) and not profile.prototypes:
                    queue.append((place, branch))
        return placed

    def _profile(self, leaves: list[int], is_interest: bool) -> Profile:
        """Of some leaves together, unnamed and unplaced."""
        sizes, cores, robust, variances = zip(*map(self._measures.__getitem__, leaves), strict=True)
        single, sessions = len(leaves) == 1, sum(sizes)
        kind = INTEREST if is_interest and not single else self._kind(leaves[0])
        variance = variances[0] if single and kind != REST else self._variance(leaves)
        steadiness = float(self._steadiness[leaves] @ sizes / sessions)
        if kind == INTEREST and (interest := self._tally.leaf_interests[leaves[0]]) >= 0:
            steadiness = float(self._steadiness[self._rests[interest]])
        # An interest is not a set of pages, so having a small core is no weakness in it.
        support = sessions if kind in (INTEREST, REST) else sum(cores)
        strong = min(STRONG_CORE, STRONG_SHARE * self._tally.sessions)
        is_leaf = single or self._closes(sessions, variance)
        niches = [leaf for leaf in leaves if leaf not in self._rests] if is_leaf else []
        return Profile(
            id=0,
            parent=None,
            level=0,
            kind=kind,
            name="",
            sessions=sessions,
            core_sessions=sum(cores),
            robust_sessions=round(sum(robust), 1),
            variance=round(variance, 6),
            urls=self._urls[leaves[0]] if single else self._tally.urls(leaves),
            weak=support < strong or steadiness < STEADY,
            steadiness=round(steadiness, 2),
            prototypes=[self._tally.prototypes[leaf] for leaf in niches],
            variances=[] if single else [round(self._measures[n].variance, 6) for n in niches],
        )

    def _kind(self, leaf: int) -> str:
        return REST if leaf in self._rests else LANDING if leaf in self._landings else JOURNEY

    def _closes(self, sessions: int, variance: float) -> bool:
        """Whether a group is too small or too tight to split. Top-down has stopped at such."""
        settings = self._settings
        return settings.hierarchy != TOP_DOWN and not settings.splits(sessions, variance)

    def _variance(self, leaves: list[int]) -> float:
        """A parent's or a rest's, about its own main pages, in the sample."""
        landscape = self._landscape
        members = np.concatenate([self._members[leaf] for leaf in leaves])
        if not len(members):
            return 1.0
        similarities = landscape.forced_partition([landscape.consensus(members)]).scores[members]
        return float(np.average((1 - similarities) ** 2, weights=landscape.weights[members]))
