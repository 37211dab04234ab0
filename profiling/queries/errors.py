"""What went wrong for people in a period: outages, and broken pages and assets."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

import numpy as np
import polars as pl
from django.db.models import QuerySet

from profiling.core.frames import unpack
from profiling.core.pages.broken import NO_ERRORS, is_vouched_for, rank_broken
from profiling.core.pages.corrections import Corrections
from profiling.core.pages.outages import Outage, join_spells
from profiling.core.pages.statuses import FIRST_SERVER_ERROR, MISSING, working
from profiling.core.sessions.days import to_day
from profiling.models.intake import Day
from profiling.models.sites import Site
from profiling.queries.period import Period
from profiling.queries.selection import Selection
from profiling.queries.sessions import days_between

MOST_URLS = 500  # of pages, and of assets
MOST_CANDIDATES = 20_000  # for a broken page's right address
RECENTLY_SERVED, RECENTLY_CRAWLED = timedelta(days=90), timedelta(days=14)

c = pl.col


def outages_in(site: Site, period: Period) -> list[Outage]:
    """With the whole of one that began or ended on a day outside it."""
    around = days_between(site, period.first - timedelta(1), period.last + timedelta(1))
    found = join_spells(unpack(around.values_list("outages", flat=True)))
    start, end = period.start.timestamp(), period.end.timestamp()
    return [outage for outage in found if outage.end >= start and outage.start < end]


@dataclass
class Errors:
    selection: Selection

    @cached_property
    def outages(self) -> list[Outage]:
        return outages_in(self.selection.site, self.selection.period)

    def people_in(self, outage: Outage) -> int:
        """Who got a server error during it."""
        met = c("time").is_between(outage.start, outage.end), c("status") >= FIRST_SERVER_ERROR
        return self._errors.filter(met)["visitor"].n_unique()

    def assets(self) -> pl.DataFrame:
        """See `rank_broken`."""
        return self._ranked.filter("is_asset", is_vouched_for()).head(MOST_URLS)

    def pages(self) -> pl.DataFrame:
        """Also with the page that was likely `meant`, and whether each `works` again."""
        rows = self._ranked.filter(~c("is_asset")).head(2 * MOST_URLS)
        served = self._working if len(rows) else {}
        corrections = Corrections(self._candidates(rows) if len(rows) else ())
        found = rows.select("url", "status", "last").rows()
        meant = [corrections.of(url) if status in MISSING else None for url, status, _ in found]
        works = [served.get(url, 0) > last for url, _, last in found]
        rows = rows.with_columns(
            meant=pl.Series(meant, dtype=pl.String), works=pl.Series(works, dtype=pl.Boolean)
        )
        return rows.filter(is_vouched_for() | c("meant").is_not_null()).head(MOST_URLS)

    @cached_property
    def _ranked(self) -> pl.DataFrame:
        """Whoever gets only server errors cannot show a sign of life, and is mostly a scanner."""
        errors, is_failure = self._errors, c("status") >= FIRST_SERVER_ERROR
        failures = self._of_sessions(errors.filter(is_failure))
        return rank_broken(pl.concat([errors.filter(~is_failure), failures]), self.outages)

    @cached_property
    def _errors(self) -> pl.DataFrame:
        """Under filters, those of the visitors who have such a session on the same day."""
        selection, period = self.selection, self.selection.period
        days = days_between(selection.site, period.first, period.last).values_list("day", "errors")
        stored = {
            to_day(day): own for day, blob in days for own in unpack([blob], NO_ERRORS.columns)
        }
        errors = pl.concat(stored.values(), how="vertical_relaxed") if stored else NO_ERRORS
        errors = errors.select(NO_ERRORS.columns).cast(NO_ERRORS.schema)
        numbers = np.array(list(stored), np.int32).repeat(list(map(len, stored.values())))
        errors = errors.with_columns(day=numbers)
        return self._of_sessions(errors) if selection.filters else errors

    def _of_sessions(self, errors: pl.DataFrame) -> pl.DataFrame:
        if errors.is_empty():
            return errors
        visits = self.selection.facts.sessions.select("visitor", c("day").cast(pl.Int32))
        visits = visits.filter(c("visitor").is_in(errors["visitor"].unique().implode()))
        return errors.join(visits, on=["visitor", "day"], how="semi")

    def _candidates(self, broken: pl.DataFrame) -> list[str]:
        """A page whose only link is broken is seen by no person, but crawlers may know it."""
        days = self._newest(RECENTLY_CRAWLED).values_list("crawls", flat=True)
        crawled = pl.concat([NO_ERRORS.select("url"), *unpack(days, ["url"])])["url"]
        others = crawled.filter(~crawled.is_in(["", *broken["url"]])).unique().sort()
        return [*self._working, *others][:MOST_CANDIDATES]

    @cached_property
    def _working(self) -> dict[str, int]:
        return working(unpack(self._newest(RECENTLY_SERVED).values_list("statuses", flat=True)))

    def _newest(self, length: timedelta) -> QuerySet[Day]:
        span = self.selection.period.span
        return days_between(self.selection.site, span[1] - length if span else None)
