"""A site's sessions. A period includes both its ends; a session's day is the one it starts on.

Every page imports this module, so polars is imported only where it is used.
"""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, NamedTuple

from django.db.models import Count, Max, Min, QuerySet, Sum

from profiling.core.sessions.summary import BEHIND_PROXY, NO_AGENTS, ONE_ADDRESS
from profiling.models.intake import Day, Upload
from profiling.models.sites import Site

if TYPE_CHECKING:
    import polars as pl

    from profiling.core.sessions.table import Sessions

RECENT_UPLOADS, RECENT_DAYS = 20, 7


class DayTraffic(NamedTuple):
    day: date
    sessions: int
    page_views: int
    robot_requests: int


@dataclass(frozen=True)
class FoundSession:
    visitor: int
    start: datetime
    end: datetime
    referrer: str
    device: str
    views: list[tuple[datetime, str]]


def days_between(site: Site, first: date | None = None, last: date | None = None) -> QuerySet[Day]:
    return site.days.filter(day__range=(first or date.min, last or date.max)).order_by("day")


def stored_days(site: Site) -> set[int]:
    """The days that have requests, numbered from 1970."""
    from profiling.core.sessions.days import to_day

    return {to_day(day) for day in site.days.values_list("day", flat=True)}


def load_sessions(site: Site, first: date | None = None, last: date | None = None) -> Sessions:
    from profiling.core.sessions.stored import to_sessions

    return to_sessions(_views(site, first, last, ["visitor", "time", "url", "first"]))


def session_frame(site: Site, first: date | None = None, last: date | None = None) -> pl.DataFrame:
    """Day, start, end, visitor, referrer and device, in the order of `load_sessions`."""
    from profiling.core.sessions.stored import session_rows

    columns = ["day", "visitor", "time", "referrer", "device", "first"]
    return session_rows(_views(site, first, last, columns))


def find_session(site: Site, visitor: int, start: int) -> FoundSession | None:
    import polars as pl

    try:
        day = datetime.fromtimestamp(start, site.zone).date()
    except (OverflowError, ValueError, OSError):
        return None
    if not -(2**63) <= visitor < 2**63:
        return None
    own = _views(site, day, day, ["visitor", "time", "url", "referrer", "device", "first"])
    own = own.filter(visitor=visitor).filter(pl.when("first").then("time").forward_fill() == start)
    if own.is_empty():
        return None
    views = [(datetime.fromtimestamp(at, UTC), url) for at, url in own["time", "url"].iter_rows()]
    referrer, device = own["referrer", "device"].row(0)
    return FoundSession(visitor, views[0][0], views[-1][0], referrer, device, views)


def _views(site: Site, first: date | None, last: date | None, columns: list[str]) -> pl.DataFrame:
    from profiling.core.sessions.stored import unpack_sessions

    return unpack_sessions(days_between(site, first, last).values_list("views", flat=True), columns)


def gone_urls(site: Site) -> set[str]:
    """Pages whose latest answer was 404, 410 or a redirect. This reads every day."""
    from profiling.core.frames import unpack
    from profiling.core.pages.statuses import gone

    return gone(unpack(site.days.values_list("statuses", flat=True)))


def day_digests(site: Site) -> dict[date, str]:
    """For each day that has sessions, a text that changes when they do."""
    return dict(days_between(site).filter(sessions__gt=0).values_list("day", "digest"))


def data_span(site: Site) -> tuple[date, date] | None:
    """The first and the last day that have sessions."""
    span = site.days.filter(sessions__gt=0).aggregate(first=Min("day"), last=Max("day"))
    return (span["first"], span["last"]) if span["first"] else None


def last_request_time(site: Site) -> datetime | None:
    return days_between(site).values_list("last_time", flat=True).last()


def daily_traffic(
    site: Site, first: date | None = None, last: date | None = None
) -> list[DayTraffic]:
    """The days that have requests."""
    rows = days_between(site, first, last).values_list(*DayTraffic._fields)
    return [DayTraffic(*row) for row in rows]


def site_totals(site: Site) -> dict[str, int]:
    sums = {name: Sum(name, default=0) for name in ("page_views", "sessions")}
    uploads = site.uploads.exclude(state=Upload.State.RECEIVING).count()
    return {"uploads": uploads, **site.days.aggregate(**sums)}


def data_warnings(site: Site) -> list[str]:
    """What may mislead whoever reads this site's profiles."""
    recent = site.uploads.order_by("-pk").values_list("warnings", flat=True)[:RECENT_UPLOADS]
    given = {warning for warnings in recent for warning in warnings}
    found = [warning for warning in (ONE_ADDRESS, NO_AGENTS) if warning in given]
    if any(days_between(site).reverse().values_list("is_proxied", flat=True)[:RECENT_DAYS]):
        found = [BEHIND_PROXY, *(warning for warning in found if warning != ONE_ADDRESS)]
    days = site.days.aggregate(first=Min("day"), last=Max("day"), count=Count("day"))
    if days["count"] and (missing := (days["last"] - days["first"]).days + 1 - days["count"]):
        found.append(
            f"The logs have no requests on {missing:,} of the days from {days['first']} to "
            f"{days['last']}. Is a file missing?"
        )
    return found
