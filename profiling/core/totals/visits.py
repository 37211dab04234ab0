"""Sessions reduced to the numbers that totals are counted from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
from polars import col

from profiling.core.arrays import Ints, Longs
from profiling.core.durations import HOUR_SECONDS
from profiling.core.sessions.days import EPOCH
from profiling.core.sessions.table import Sessions
from profiling.core.totals import shelves
from profiling.core.totals.shelves import Columns
from profiling.core.totals.sums import add_up
from profiling.core.vocabulary import Vocabulary, only_used

QUARTER_HOUR = HOUR_SECONDS // 4  # every zone is a whole number of them from UTC


@dataclass(frozen=True)
class Visits:
    """The rows of `shelves.VISITS` and `shelves.VISITED`."""

    sessions: Columns
    visited: Columns  # the `pages` distinct pages of each session in turn

    def as_sets(self, words: Sequence[str]) -> Sessions:
        """Sessions with each of their pages once, in no order."""
        rows = self.sessions
        urls, pages = only_used(self.visited["page"], words)
        offsets = np.append(0, rows["pages"].cumsum())
        return Sessions(urls, offsets, pages, rows["start"], rows["visitor"])

    def page_rows(self, **by_session: Ints) -> Columns:
        """A row for each distinct page of each session, with its counts and the given columns."""

        def spread(column: Ints) -> Ints:
            return column.astype(np.int32).repeat(self.sessions["pages"])

        pages = self.visited["page"]
        return self.visited | {
            "sessions": np.ones(len(pages), np.bool_),
            "entries": pages == spread(self.sessions["entry"]),
            "exits": pages == spread(self.sessions["exit"]),
            **{name: spread(column) for name, column in by_session.items()},
        }


@dataclass(frozen=True)
class Clicks:
    """Sessions with all their page views in order, in the numbers of the site's vocabulary."""

    sessions: Columns
    views: Columns  # session and page

    @classmethod
    def of(cls, sessions: Sessions, facts: pl.DataFrame, zone: str, words: Vocabulary) -> Clicks:
        """`facts` has each session's day, start, end, visitor, referrer and device."""
        pages = words.renumber(sessions.pages, sessions.urls)
        referrers = facts["referrer"].unique().sort()
        rows = facts.select(
            "visitor",
            "start",
            day=col("day").cast(pl.Int32) + EPOCH.toordinal(),
            seconds=col("end") - col("start"),
            hour=_hours(sessions.starts, ZoneInfo(zone)),
            device=col("device").cast(pl.Enum(shelves.DEVICES)).to_physical(),
            referrer=col("referrer").replace_strict(referrers, words.number(referrers)),
            views=sessions.lengths,
            exit=pages[sessions.offsets[1:] - 1],
        )
        owners = np.arange(len(sessions), dtype=np.int32).repeat(sessions.lengths)
        columns = {column.name: column.to_numpy() for column in rows}
        return cls(columns, {"session": owners, "page": pages})

    def stops(self) -> Columns:
        """A row for each page that a session moved to, as a reload is no move. 0 is no page."""
        owners, pages = self.views["session"], self.views["page"]
        moved = np.append(True, (owners[1:] != owners[:-1]) | (pages[1:] != pages[:-1]))
        owners, pages = owners[moved], pages[moved]
        goes_on = owners[1:] == owners[:-1]
        return {
            "session": owners,
            "page": pages,
            "before": np.insert(pages[:-1] * goes_on, 0, 0),
            "next": np.insert(pages[1:] * goes_on, len(goes_on), 0),
        }

    def visits(self, stops: Columns) -> Visits:
        """Its `visited` also has the page views, which only the site's totals need."""
        once = np.ones(len(self.views["page"]), np.bool_)
        visited = add_up(self.views | {"views": once}, ["session", "page"], ["views"])
        visited["day"] = self.sessions["day"].take(visited["session"])
        firsts = np.flatnonzero(stops["before"] == 0)
        lengths = np.diff(firsts, append=len(stops["page"]))
        path = {
            name: stops["page"].take(firsts + step, mode="clip") * (step < lengths)
            for step, name in enumerate(shelves.PATH)
        }
        return Visits(self.sessions | path | {"pages": np.bincount(visited["session"])}, visited)


def _hours(times: Longs, zone: ZoneInfo) -> Ints:
    """By the zone data that also decide a session's day. polars has its own, with fewer zones."""
    quarters, places = np.unique(times // QUARTER_HOUR, return_inverse=True)
    hours = [datetime.fromtimestamp(at, zone).hour for at in (quarters * QUARTER_HOUR).tolist()]
    return np.array(hours, np.int32).take(places)
