"""The rows that a build gives, made a few days at a time while the ones before are being stored."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from typing import NamedTuple

import polars as pl

from profiling.core.sessions import stored
from profiling.core.sessions.cutting import Stretch, cut, stretches
from profiling.core.sessions.days import around, to_date
from profiling.core.sessions.receipt import Receipt
from profiling.core.sessions.sifting import Sifted
from profiling.core.threads import in_threads
from profiling.models.intake import Day
from profiling.queries.sessions import stored_days
from profiling.services.intake.building import Build
from profiling.services.intake.session_rows import table_rows

NO_VIEWS = stored.NO_SESSIONS.drop("first")


class UncutDay(NamedTuple):
    """These sort by `number`, which no two share."""

    number: int
    row: Day  # as yet without sessions
    views: pl.DataFrame  # in time order


class NewDays(NamedTuple):
    rows: dict[int, Day]
    sessions: pl.DataFrame  # for the table of sessions


def new_days(build: Build) -> Iterator[NewDays]:
    """The changed days and those beside them, in order. Days without requests are left out.

    A stored day has been read for the last time when its new row is given, so it may be replaced.
    """
    settled = chain.from_iterable(in_threads(partial(_settle, build), build.windows))
    waiting: dict[int, Day] = {}

    def views() -> Iterator[tuple[int, pl.DataFrame]]:
        for day in heapq.merge(settled, _unchanged_neighbours(build)):
            waiting[day.number] = day.row
            yield day.number, day.views

    def with_rows() -> Iterator[tuple[Stretch, dict[int, Day]]]:
        for stretch in stretches(views(), wanted=around(build.changed)):
            yield stretch, {day: waiting.pop(day) for day in stretch.days}

    return in_threads(lambda found: _cut(*found, build.rules.timeout_minutes), with_rows())


def _unchanged_neighbours(build: Build) -> Iterator[UncutDay]:
    """Those whose sessions must be cut again, and those that these depend on."""
    days = build.site.days
    needed = around(around(build.changed)) - build.changed
    for number in sorted(needed & stored_days(build.site)):
        # Some of a day's page views are in sessions that began on the day before.
        holders = days.filter(day__range=(to_date(number - 1), to_date(number)))
        *before, row = holders.order_by("day")
        views = stored.unpack_sessions([each.views for each in (*before, row)], NO_VIEWS.columns)
        row.pk = None  # it is stored as a new row, with the sessions that cutting gives it
        row.sessions, row.page_views, row.digest, row.views = 0, 0, "", b""
        yield UncutDay(number, row, views.filter(day=number).sort("time", maintain_order=True))


def _settle(build: Build, fetch: Callable[[], Sifted]) -> list[UncutDay]:
    """Apply the site's verdicts to a window's days."""
    sifted, verdicts, rules = fetch(), build.verdicts, build.rules
    urls = sifted.pages.urls(verdicts, rules)
    rows = {
        day: Day(
            site_id=build.site.pk,
            day=to_date(day),
            last_time=datetime.fromtimestamp(last_time, UTC),
            evidence=sifted.evidence[day],
        )
        for day, last_time in sifted.last_times.items()
    }
    for (day, file), counts in sifted.counts(verdicts).items():
        rows[day].tallies.setdefault(str(build.uploads[file]), Counter()).update(counts)
        rows[day].robot_requests += Receipt(counts=counts).robots
    columns = {
        "parameters": sifted.parameter_counts,
        "agents": sifted.agent_counts(verdicts),
        "statuses": sifted.statuses(urls, verdicts, rules),
    }
    for name, frame in columns.items():
        for day, own in stored.by_day(frame.sort("day")).items():
            setattr(rows[day], name, stored.pack(own.drop("day")))
    views = stored.by_day(sifted.page_views(urls, verdicts))
    return [UncutDay(day, row, views.get(day, NO_VIEWS)) for day, row in rows.items()]


def _cut(stretch: Stretch, rows: dict[int, Day], timeout_minutes: int) -> NewDays:
    views = cut(stretch, timeout_minutes)
    for day, own in stored.by_start_day(views).items():
        row = rows[day]
        row.sessions, row.page_views = int(own["first"].sum()), len(own)
        row.views, row.digest = stored.pack(own), stored.digest(own)
    return NewDays(rows, table_rows(views))
