"""The date range that a view shows, in whole days of the site's time zone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cached_property
from typing import Any

from profiling import wording
from profiling.core.errors import InputError
from profiling.models.sites import Site
from profiling.queries.sessions import days_between

PRESETS = {
    "1d": "Newest day",
    "7d": "Last 7 days",
    "28d": "Last 28 days",
    "30d": "Last 30 days",
    "90d": "Last 90 days",
    "365d": "Last 365 days",
    "month": "Newest month",
    "all": "All data",
}
DEFAULT_PRESET = "28d"  # whole weeks, so that the period before has as many weekends
YEARS = range(1970, 2200)
NEGLIGIBLE = 0.01  # the share of a period's days that may lack a log
BRIEF_DAYS = 3
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Period:
    """From `first` to `last`, both included."""

    first: date
    last: date
    zone: tzinfo
    span: tuple[date, date] | None = None  # the site's first logged day, and last with sessions
    preset: str = ""
    gaps: frozenset[date] = frozenset()  # days with no request, in it or the period before

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def start(self) -> datetime:
        return datetime.combine(self.first, time.min, self.zone)

    @property
    def end(self) -> datetime:
        return datetime.combine(self.last + DAY, time.min, self.zone)

    @property
    def previous(self) -> Period:
        """As many days, just before."""
        return self.between(self.first - self.days * DAY, self.first - DAY)

    @property
    def following(self) -> Period:
        return self.between(self.last + DAY, self.last + self.days * DAY)

    @cached_property
    def is_comparable(self) -> bool:
        """Whether the logs cover it and the period before, so that their counts compare."""
        both = self.between(self.previous.first, self.last)
        unlogged = both.days - len(set(both.logged_days) - self.gaps)
        return unlogged <= NEGLIGIBLE * self.days

    @property
    def logged(self) -> Period | None:
        """The part of it that the logs reach."""
        if self.span is None or self.last < self.span[0] or self.first > self.span[1]:
            return None
        return self.between(max(self.first, self.span[0]), min(self.last, self.span[1]))

    @property
    def clipped(self) -> Period:
        """The part that the logs reach or, if they reach none, all of it."""
        return self.logged or self

    @cached_property
    def logged_days(self) -> list[date]:
        logged = self.logged
        return [logged.first + days * DAY for days in range(logged.days)] if logged else []

    @property
    def is_brief(self) -> bool:
        """Whether it is better told in hours than in days."""
        return len(self.logged_days) <= BRIEF_DAYS

    @property
    def label(self) -> str:
        return wording.days(self.first, self.last)

    def between(self, first: date, last: date) -> Period:
        return replace(self, first=first, last=last, preset="")


def site_period(site: Site, query: Mapping[str, Any]) -> Period:
    """As `read_period`, with what the site's logs cover."""
    days = dict(days_between(site).values_list("day", "sessions"))
    busy = [day for day, sessions in days.items() if sessions]
    period = read_period(query, (min(days), busy[-1]) if busy else None, site.zone)
    both = period.between(period.previous.first, period.last)
    return replace(period, gaps=frozenset(both.logged_days) - set(days))


def read_period(query: Mapping[str, Any], span: tuple[date, date] | None, zone: tzinfo) -> Period:
    """The period of `from` and `to`, or of the preset in `period`.

    Presets end on the newest day with data, not today: logs are often uploaded long after.
    """
    oldest, newest = span or (datetime.now(zone).date(),) * 2
    if query.get("from") or query.get("to"):
        first, last = _date(query.get("from"), oldest), _date(query.get("to"), newest)
        return Period(min(first, last), max(first, last), zone, span)
    preset = query.get("period") or DEFAULT_PRESET
    return Period(max(oldest, _preset_start(preset, newest)), newest, zone, span, preset)


def _preset_start(preset: str, newest: date) -> date:
    if preset not in PRESETS:
        raise InputError(f"The period must be one of {', '.join(PRESETS)}.")
    if preset == "all":
        return date.min
    if preset == "month":
        return newest.replace(day=1)
    return newest - (int(preset.removesuffix("d")) - 1) * DAY


def _date(text: str | None, default: date) -> date:
    try:
        found = date.fromisoformat(text) if text else default
    except ValueError:
        raise InputError("A date must be written like 2026-03-31.") from None
    if found.year not in YEARS:
        raise InputError(f"A date must lie between {YEARS[0]} and {YEARS[-1]}.")
    return found
