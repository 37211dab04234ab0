"""Tracked profiles' sessions, day by day."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from django.db.models import Sum

from profiling.core.streams.changes import WEEK
from profiling.models.runs import Run
from profiling.models.sites import Site
from profiling.models.trends import Sighting, TrackedDay
from profiling.queries.identities import identities
from profiling.queries.trends import tracked_days


class DailyShare(NamedTuple):
    day: date
    profile: int
    name: str
    sessions: int
    share: float


def daily_counts(
    site: Site, first: date | None, last: date | None
) -> tuple[list[TrackedDay], dict[int, list[int]]]:
    """A period's days, and for each profile its sessions on each of them."""
    days = tracked_days(site, first, last)
    rows = list(days)
    columns = {day.pk: column for column, day in enumerate(rows)}
    counts: dict[int, list[int]] = defaultdict(lambda: [0] * len(rows))
    seen = Sighting.objects.filter(day__in=days)
    for day, number, sessions in seen.values_list("day", "number", "sessions"):
        if day in columns:  # the tracker may have moved on between the two queries
            counts[number][columns[day]] = sessions
    return rows, dict(counts)


def daily_shares(
    site: Site, first: date | None = None, last: date | None = None, run: Run | None = None
) -> list[DailyShare]:
    """A row for each day and each profile of the period."""
    days, counts = daily_counts(site, first, last)
    known = identities(site, first, last, run)
    profiles = [(number, counts[number]) for number in sorted(counts.keys() & known.keys())]
    return [
        DailyShare(day.day, number, known[number].title, own[column], own[column] / day.sessions)
        for column, day in enumerate(days)
        for number, own in profiles
    ]


def weekly_shares(site: Site, day: date) -> dict[int, float]:
    """Each profile's share of the sessions of the last seven logged days up to one."""
    days = tracked_days(site, last=day).reverse()[:WEEK]
    total = days.aggregate(total=Sum("sessions"))["total"] or 1
    sums = Sighting.objects.filter(day__in=days).values_list("number").annotate(Sum("sessions"))
    return {number: sessions / total for number, sessions in sums}
