"""Tracked profiles under the names and colours that pages give them."""

from dataclasses import dataclass
from datetime import date

from django.db.models import Max

from profiling.core.matching import match_profiles
from profiling.core.profiles import REST, main_pages
from profiling.models.runs import Profile, Run
from profiling.models.sites import Site
from profiling.models.trends import Sighting
from profiling.queries.runs import current_run
from profiling.queries.trends import tracked_days


@dataclass(frozen=True)
class Identity:
    """A tracked profile as pages show it. It takes the name and colour of its match in a run."""

    number: int
    title: str
    pages: list[str]
    is_current: bool
    match: Profile | None
    colour: int


def identities(
    site: Site, first: date | None = None, last: date | None = None, run: Run | None = None
) -> dict[int, Identity]:
    """Each profile seen in a period, as last seen, matched to the leaves of a run (the newest)."""
    seen = Sighting.objects.filter(day__in=tracked_days(site, first, last))
    # The highest id is the latest: days are stored in order, and a replay stores all later ones.
    newest = seen.values("number").annotate(at=Max("pk")).values("at")
    latest = list(Sighting.objects.filter(pk__in=newest).order_by("number"))
    run = run or current_run(site)
    matches = _matches(latest, run)
    last_colour = run.profiles.aggregate(last=Max("colour", default=0))["last"] if run else 0
    taken = {match.title for match in matches.values()}
    known = {}
    for each in latest:
        if match := matches.get(each.number):
            title, colour = match.title, match.colour
        else:
            title = f"{each.name} ({each.number})" if each.name in taken else each.name
            colour = last_colour + each.number
        taken.add(title)
        pages = main_pages(each.urls)
        known[each.number] = Identity(each.number, title, pages, each.is_current, match, colour)
    return known


def _matches(sightings: list[Sighting], run: Run | None) -> dict[int, Profile]:
    leaves = (
        {leaf.number: leaf for leaf in run.profiles.filter(is_leaf=True) if leaf.kind != REST}
        if run
        else {}
    )
    mined = {number: leaf.urls for number, leaf in leaves.items()}
    matches = {}
    for is_current in (True, False):  # a faded double must not take the place of a current profile
        tracked = {each.number: each.urls for each in sightings if each.is_current == is_current}
        for match in match_profiles(tracked, mined):
            matches[match.old] = leaves[match.new]
            del mined[match.new]
    return matches
