"""A site in a period, as the overview and the report tell it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property

from profiling.core.sessions.summary import BEHIND_PROXY, ONE_ADDRESS
from profiling.models.runs import Run
from profiling.queries.certainty import Certainty
from profiling.queries.changes import DAYS_TO_JUDGE, ListedChange, recent_changes
from profiling.queries.comparing import growth, shift
from profiling.queries.sessions import certainty_of, daily_traffic, data_warnings, last_request_time
from profiling.queries.totals import Totals
from profiling.queries.traffic import site_traffic

NEARLY_MIDNIGHT = timedelta(hours=2)


@dataclass
class Summary:
    totals: Totals
    run: Run | None  # whose names and colours the changes take

    def __post_init__(self) -> None:
        self.site, self.period = self.totals.site, self.totals.period
        self.days = self.period.logged_days
        self.now, self.before = site_traffic(self.totals), site_traffic(self.totals.before)
        both = daily_traffic(self.site, self.period.previous.first, self.period.last)
        self._traffic = {row.day: row for row in both}

    def daily(self, count: str, earlier: bool = False) -> list[int]:
        """A field of `DayTraffic` for each logged day, of this period or of the one before."""
        days = self.period.previous.logged_days if earlier else self.days
        return [getattr(self._traffic.get(day), count, 0) for day in days]

    @property
    def robot_requests(self) -> int:
        return sum(self.daily("robot_requests"))

    @cached_property
    def cut_off_at(self) -> datetime | None:
        """The time at which the logs end, if that leaves the period's last day incomplete."""
        last = last_request_time(self.site)
        is_inside = last and self.period.start <= last < self.period.end - NEARLY_MIDNIGHT
        return last if is_inside else None

    @cached_property
    def change(self) -> dict[str, float | None]:
        """Of each headline figure, against the period before."""
        now, before, period = self.now, self.before, self.period
        robots_before = sum(self.daily("robot_requests", earlier=True))
        return {
            "sessions": growth(now.sessions, before.sessions, period),
            "views": growth(now.views, before.views, period),
            "depth": growth(now.depth, before.depth, period),
            "singles": shift(now.single_share, before.single_share),
            "robots": growth(self.robot_requests, robots_before, period),
        }

    @cached_property
    def changes(self) -> list[ListedChange]:
        return recent_changes(self.site, self.period.first, self.period.last, self.run)

    @property
    def is_too_early(self) -> bool:
        return self.site.tracked_days.count() < DAYS_TO_JUDGE

    @cached_property
    def warnings(self) -> list[str]:
        return data_warnings(self.site, self.period.first, self.period.last)

    @cached_property
    def certainty(self) -> Certainty | None:
        return certainty_of(self.site, self.period.first, self.period.last)

    @property
    def lacks_addresses(self) -> bool:
        return BEHIND_PROXY in self.warnings or ONE_ADDRESS in self.warnings
