"""Where sessions came from, on what, and when."""

import polars as pl
from polars import col

from profiling.core.totals import shelves
from profiling.core.totals.shelves import Trait
from profiling.queries.totals import Only, Totals
from profiling.queries.traffic import by_day

DIRECT = "Direct, or not logged"
HOURS = range(24)


class Traits:
    def __init__(self, totals: Totals, leaves: Only = None) -> None:
        self.totals, self.rows = totals, totals.sums(shelves.TRAITS, leaves)

    def referrers(self) -> pl.DataFrame:
        name = self.totals.word("value").replace("", DIRECT)
        return self._of(Trait.REFERRER).with_columns(name=name)

    def devices(self) -> pl.DataFrame:
        names = pl.Series([device.capitalize() for device in shelves.DEVICES])
        return self._of(Trait.DEVICE).with_columns(name=pl.lit(names).gather("value"))

    def hours(self, column: str = "share") -> list[float]:
        found = dict(self._of(Trait.HOUR).select("value", column).iter_rows())
        return [found.get(hour, 0) for hour in HOURS]

    def _of(self, trait: Trait) -> pl.DataFrame:
        rows = self.rows.filter(trait=trait.value)
        return rows.with_columns(share=col("sessions") / col("sessions").sum())


def hourly_sessions(totals: Totals, leaves: Only = None) -> list[int]:
    """For each hour of each logged day."""
    rows = totals.daily(shelves.TRAITS, leaves).filter(trait=Trait.HOUR.value)
    days = totals.period.logged_days
    hours = [by_day(rows.filter(value=hour), "sessions", days) for hour in HOURS]
    return [sessions for day in zip(*hours, strict=True) for sessions in day]
