"""How much a site, a profile or a page was used."""

import math
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from profiling.core.streams.changes import WEEK
from profiling.core.totals import shelves
from profiling.queries.comparing import ratio
from profiling.queries.totals import Totals

SPARKLINE_POINTS = 45


@dataclass(frozen=True)
class Traffic:
    sessions: int = 0
    views: int = 0
    core: int = 0
    singles: int = 0
    seconds: int = 0

    @classmethod
    def of(cls, rows: pl.DataFrame) -> "Traffic":
        return cls(*rows.select(shelves.TRAFFIC.counts).sum().row(0))

    @property
    def depth(self) -> float | None:
        return ratio(self.views, self.sessions)

    @property
    def single_share(self) -> float | None:
        return ratio(self.singles, self.sessions)

    @property
    def core_share(self) -> float | None:
        return ratio(self.core, self.sessions)

    @property
    def duration(self) -> float | None:
        """Of sessions with several page views: a log cannot tell how long a last page was read."""
        return ratio(self.seconds, self.sessions - self.singles)


def site_traffic(totals: Totals) -> Traffic:
    return Traffic.of(totals.under(None).rows(shelves.TRAFFIC))


def by_day(rows: pl.DataFrame, count: str, days: list[date]) -> list[int]:
    """A count of daily rows for each of some days in a row, with zeros for the quiet ones."""
    offsets = rows["day"].to_numpy() - (days[0].toordinal() if days else 0)
    kept = (offsets >= 0) & (offsets < len(days))
    sums = np.bincount(offsets[kept], rows[count].to_numpy()[kept], len(days))
    return sums.astype(int).tolist()


def thinned(daily: list[int]) -> list[float]:
    """Few enough points for a sparkline: means over whole weeks, so that weekends cancel."""
    if len(daily) <= SPARKLINE_POINTS:
        return [*daily]
    width = WEEK * math.ceil(len(daily) / (WEEK * SPARKLINE_POINTS))
    return np.reshape(daily[len(daily) % width :], (-1, width)).mean(axis=1).tolist()
