"""A run's profiles, each with its sessions in a period."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from profiling.core.facts.dimensions import UNASSIGNED
from profiling.core.facts.table import Facts
from profiling.core.profiles import INTEREST, JOURNEY, LANDING, REST
from profiling.queries.changes import Changes
from profiling.queries.comparing import ratio
from profiling.queries.portraits import Portraits
from profiling.queries.profile_share import Share
from profiling.queries.selection import Selection
from profiling.queries.traffic import day_places

POOR_FIT = 0.15  # the rise in the share of sessions without a profile
SMALL_RUN = 5000  # sessions
MUCH_OLDER = 30  # days
TOO_BROAD = 1 / 12  # of all journeys


class Shares:
    """The whole tree, siblings in order of their sessions in the period."""

    def __init__(self, selection: Selection) -> None:
        assert selection.run
        self.selection, self.run = selection, selection.run
        self.days: list[date] = selection.period.logged_days
        profiles = selection.lookups.profiles
        # A profile's row in the tables below. Its number may be far larger than the tree.
        self._row = np.zeros(max(profiles, default=0) + 1, np.int32)
        self._row[list(profiles)] = np.arange(1, len(profiles) + 1)
        self._size = len(profiles) + 1
        self._visitors: dict[int, NDArray[np.int64]] = {}
        counts = self._count()
        self.sessions, self.sessions_before = len(selection.facts), int(counts[:, -1].sum())
        for profile in sorted(profiles.values(), key=lambda profile: -profile.level):
            if profile.parent:
                counts[self._row[profile.parent]] += counts[self._row[profile.number]]
        self.by_number = {
            number: Share(self, profiles.get(number), own[:-2], int(own[-2]), int(own[-1]))
            for number in (*profiles, UNASSIGNED)
            for own in [counts[self._row[number]]]
        }
        self.unassigned = self.by_number[UNASSIGNED]
        roots = self._link()
        every = [share for root in roots for share in root.walk()]
        has_interests = any(root.kind in (INTEREST, REST) for root in roots)
        self.interests = [root for root in roots if root.profile and has_interests]
        self.journeys = [
            share
            for share in every
            if share.kind == JOURNEY and not (share.parent and share.parent.kind == JOURNEY)
        ]
        self.landings = _largest_first(s for s in every if s.kind == LANDING and not s.children)

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.selection)

    @cached_property
    def portraits(self) -> Portraits:
        return Portraits(self.selection)

    @property
    def has_profiles(self) -> bool:
        return bool(self.interests or self.journeys or self.landings)

    @property
    def interest_share(self) -> float | None:
        return ratio(sum(share.sessions for share in self.interests), self.sessions)

    @property
    def journey_share(self) -> float | None:
        return ratio(sum(share.sessions for share in self.journeys), self.sessions)

    @property
    def landing_share(self) -> float | None:
        return ratio(sum(share.sessions for share in self.landings), self.sessions)

    @property
    def journey_leaves(self) -> list[Share]:
        return [leaf for root in self.journeys for leaf in root.leaves]

    def main(self) -> list[Share]:
        """Profiles that together hold all journeys, with the large ones split into their parts."""
        limit = TOO_BROAD * sum(share.sessions for share in self.journeys)

        def split(share: Share) -> list[Share]:
            if not share.children or share.sessions <= limit:
                return [share]
            return [part for child in share.children for part in split(child)]

        parts = (part for root in self.journeys for part in split(root))
        return _largest_first(part for part in parts if part.sessions)

    @property
    def fit_poorly(self) -> bool:
        """Whether far more of these sessions fit no profile than of those that were mined."""
        now, mined = self.unassigned.share, self.run.placed_share
        if self.selection.filters:  # a part of the sessions may well fit worse than all
            return False
        return now is not None and mined is not None and now > 1 - mined + POOR_FIT

    @property
    def could_mine_more(self) -> bool:
        """Whether a small run places under half of its sessions, and left older logs unread."""
        run, span = self.run, self.selection.period.span
        has_older = span is not None and (run.first_day - span[0]).days > MUCH_OLDER
        return has_older and run.sessions < SMALL_RUN and 2 * run.unassigned > run.sessions

    def visitors_of(self, share: Share) -> int:
        """They do not add up as sessions do, so each level of the tree is counted by itself."""
        level = len(share.ancestors)
        if level not in self._visitors:
            above = np.zeros(self._size, np.int32)
            for each in self.by_number.values():
                line = [*each.ancestors, each]
                above[self._row[each.number]] = self._row[line[: level + 1][-1].number]
            counts = self.selection.facts.count(above[self._rows], self._size)
            self._visitors[level] = counts["visitors"]
        return int(self._visitors[level][self._row[share.number]])

    @cached_property
    def _rows(self) -> NDArray[np.int32]:
        return self._rows_of(self.selection.facts)

    def _rows_of(self, facts: Facts) -> NDArray[np.int32]:
        return self._row.take(facts.codes("profile"), mode="clip")  # the run may be deleted by now

    def _count(self) -> NDArray[np.int64]:
        """For each leaf its sessions on each day, and then in the two periods that are compared."""
        facts, width = self.selection.facts, max(1, len(self.days))
        cells = self._rows * width + day_places(facts, self.days)
        daily = np.bincount(cells, minlength=self._size * width).reshape(-1, width)
        compared = (
            daily.sum(1)
            if each is facts
            else np.bincount(self._rows_of(each), minlength=self._size)
            for each in self.selection.compared
        )
        return np.column_stack([daily[:, : len(self.days)], *compared])

    def _link(self) -> list[Share]:
        roots = []
        for share in _largest_first(self.by_number.values()):
            if share.profile and share.profile.parent:
                share.parent = self.by_number[share.profile.parent]
                share.parent.children.append(share)
            else:
                roots.append(share)
        return roots


def _largest_first(shares: Iterable[Share]) -> list[Share]:
    return sorted(shares, key=lambda share: -share.sessions)
