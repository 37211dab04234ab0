"""A run's profiles, each with its sessions in a period."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import date

import numpy as np
from numpy.typing import NDArray

from profiling.core.profiles import JOURNEY, LANDING
from profiling.core.totals import shelves
from profiling.models.runs import Run
from profiling.queries.comparing import ratio
from profiling.queries.profile_share import UNASSIGNED, Share
from profiling.queries.totals import Totals

POOR_FIT = 0.15  # the rise in the share of sessions without a profile
SMALL_RUN = 5000  # sessions
MUCH_OLDER = 30  # days
TOO_BROAD = 1 / 12  # of all journeys


class Shares:
    """The whole tree, siblings in order of their sessions in the period."""

    def __init__(self, totals: Totals, run: Run) -> None:
        self.run, self.totals = run, totals.under(run)
        self.days: list[date] = totals.period.logged_days
        profiles = {profile.number: profile for profile in run.profiles.defer("prototypes")}
        numbers = [UNASSIGNED, *sorted(profiles)]
        daily, before = self._count(numbers)
        self.sessions, self.sessions_before = int(daily.sum()), int(before.sum())
        row = {number: place for place, number in enumerate(numbers)}
        for profile in sorted(profiles.values(), key=lambda profile: -profile.level):
            if profile.parent:
                daily[row[profile.parent]] += daily[row[profile.number]]
                before[row[profile.parent]] += before[row[profile.number]]
        self.by_number = {
            number: Share(self, profiles.get(number), daily[row[number]], int(before[row[number]]))
            for number in (*profiles, UNASSIGNED)
        }
        self.unassigned = self.by_number[UNASSIGNED]
        roots = self._link()
        self.journeys = [root for root in roots if root.kind == JOURNEY]
        landings = [leaf for root in roots if root.kind == LANDING for leaf in root.leaves]
        self.landings = _largest_first(landings)

    @property
    def has_profiles(self) -> bool:
        return bool(self.journeys or self.landings)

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
        return now is not None and mined is not None and now > 1 - mined + POOR_FIT

    @property
    def could_mine_more(self) -> bool:
        """Whether a small run places under half of its sessions, and left older logs unread."""
        run, span = self.run, self.totals.period.span
        has_older = span is not None and (run.first_day - span[0]).days > MUCH_OLDER
        return has_older and run.sessions < SMALL_RUN and 2 * run.unassigned > run.sessions

    def _count(self, numbers: list[int]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """A row for each of the sorted numbers: its sessions by day, and in the period before."""
        size = len(numbers)
        daily, before = np.zeros((size, len(self.days)), np.int64), np.zeros(size, np.int64)
        if self.days:
            rows = self.totals.daily(shelves.TRAFFIC).select("profile", "day", "sessions")
            profile, day, sessions = rows.to_numpy().T
            day = day - self.days[0].toordinal()
            kept = (day >= 0) & (day < len(self.days))  # the totals may lag behind a deletion
            daily[np.searchsorted(numbers, profile[kept]), day[kept]] = sessions[kept]
        earlier = self.totals.before.sums(shelves.TRAFFIC)
        before[np.searchsorted(numbers, earlier["profile"])] = earlier["sessions"].to_numpy()
        return daily, before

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
