"""What the tracker has learned about a site."""

from datetime import date

from django.db.models import QuerySet

from profiling.core import profiles as core
from profiling.core.streams.settings import MEMORY_DAYS
from profiling.models.sites import Site
from profiling.models.trends import Sighting, TrackedDay, Tracker


def memory_days(site: Site) -> int:
    tracker = Tracker.objects.filter(site=site).first()
    return tracker.memory_days if tracker else MEMORY_DAYS


def tracked_days(
    site: Site, first: date | None = None, last: date | None = None
) -> QuerySet[TrackedDay]:
    days = site.tracked_days.order_by("day")
    return days.filter(day__range=(first or date.min, last or date.max))


def _current_sightings(site: Site, day: date | None = None) -> QuerySet[Sighting]:
    """The profiles as of the end of a day, or of the newest one; largest first."""
    newest = tracked_days(site, last=day).reverse().values("pk")[:1]
    return Sighting.objects.filter(day=newest, is_current=True).order_by("-remembered", "number")


def tracked_profiles(site: Site, day: date | None = None) -> list[core.Profile]:
    return [
        core.Profile(
            id=seen.number,
            parent=None,
            level=1,
            kind=seen.kind,
            name=seen.name,
            sessions=seen.remembered,
            core_sessions=seen.remembered,
            robust_sessions=seen.weight,
            variance=seen.scale,
            urls=seen.urls,
            prototypes=[sorted(core.main_pages(seen.urls))],
        )
        for seen in _current_sightings(site, day)
    ]
