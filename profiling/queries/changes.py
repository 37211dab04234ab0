"""A site's changes, in plain sentences."""

from dataclasses import dataclass
from datetime import date

from django.db.models import QuerySet

from profiling import wording
from profiling.models.runs import Run
from profiling.models.sites import Site
from profiling.models.trends import Change
from profiling.queries.identities import Identity, identities

DAYS_TO_JUDGE = 14
FEW_SESSIONS = 3  # a day; fewer are given with a decimal
BEFORE = "{daily_before} sessions a day ({share_before} of all)"
AFTER = "{daily_after} sessions a day ({share_after} of all)"
MOVED = "from {daily_before} to {daily_after} sessions a day ({share_before} to {share_after})"
NEWS = {
    "new": "appeared on {since}, with about " + AFTER + ".",
    "growing": "began to grow around {since}. By {day} it had gone " + MOVED + ".",
    "fading": "began to fade around {since}. By {day} it had gone " + MOVED + ".",
    "gone": "has been gone since {since}. It had about " + BEFORE + ".",
    "back": "came back on {since}, with about " + AFTER + ".",
}


@dataclass(frozen=True)
class ListedChange:
    profile: Identity
    kind: str
    since: date  # when it began
    day: date  # when it was noticed
    share_before: float
    share_after: float
    daily_before: float
    daily_after: float

    @property
    def number(self) -> int:
        return self.profile.number

    @property
    def name(self) -> str:
        return self.profile.title

    @property
    def news(self) -> str:
        """The sentence without its subject."""
        return NEWS[self.kind].format(
            since=wording.day(self.since),
            day=wording.day(self.day).removesuffix(f" {self.since.year}"),
            share_before=wording.percent(self.share_before),
            share_after=wording.percent(self.share_after),
            daily_before=_sessions(self.daily_before),
            daily_after=_sessions(self.daily_after),
        )

    @property
    def sentence(self) -> str:
        return f"“{self.name}” {self.news}"


def site_changes(site: Site) -> QuerySet[Change]:
    return Change.objects.filter(day__site=site).select_related("day").order_by("-since", "number")


def recent_changes(
    site: Site, first: date | None = None, last: date | None = None, run: Run | None = None
) -> list[ListedChange]:
    """The changes that began or were noticed in a period, or span it; the latest to begin first."""
    during = {"day__day__gte": first or date.min, "since__lte": last or date.max}
    changes = list(site_changes(site).filter(**during))
    if not changes:
        return []
    noticed = max(change.day.day for change in changes)
    known = identities(site, first, last and max(last, noticed), run)
    return [_listed(change, known[change.number]) for change in changes if change.number in known]


def _listed(change: Change, profile: Identity) -> ListedChange:
    return ListedChange(
        profile=profile,
        kind=change.kind,
        since=change.since,
        day=change.day.day,
        share_before=change.share_before,
        share_after=change.share_after,
        daily_before=change.daily_before,
        daily_after=change.daily_after,
    )


def _sessions(daily: float) -> str:
    return wording.decimal(daily, 1 if daily < FEW_SESSIONS else 0)
