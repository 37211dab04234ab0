"""A site's runs, and which of them is in use."""

from dataclasses import fields
from datetime import date
from hashlib import sha256

from django.db.models import Count, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import Http404

from profiling.core import profiles as core
from profiling.models.runs import InterestRule, Profile, Run
from profiling.models.sites import Site
from profiling.queries.sessions import day_digests

# The fields that a stored profile and a mined one have under the same name.
PROFILE_FIELDS = [each.name for each in fields(core.Profile) if each.name not in ("id", "name")]
MOST_DIGITS = 18  # of a number that any database can compare


class RunGone(Http404):
    """An address names a run that the site does not have, or no longer has."""

    def __init__(self, run_id: str) -> None:
        super().__init__("This site has no such run. Only the last five automatic runs are kept.")
        self.run_id = run_id


def finished_runs(site: Site) -> QuerySet[Run]:
    """Newest first."""
    return site.runs.finished().defer("evaluation")


def current_run(site: Site) -> Run | None:
    """The run that finished last, of those that reach as late a day as the last automatic one.

    A look at an earlier period, or at filtered sessions, must not change the live site.
    """
    runs = finished_runs(site).filter(filters="")
    latest_day = Subquery(runs.filter(automatic=True).values("last_day")[:1])
    return runs.filter(last_day__gte=Coalesce(latest_day, "last_day")).first()


def other_run(site: Site, wanted: str) -> Run | None:
    """The run that a URL names, unless that is the current one or none that the site has."""
    if not wanted.isdecimal() or len(wanted) > MOST_DIGITS:
        return None
    run = finished_runs(site).filter(pk=int(wanted)).first()
    return run if run != current_run(site) else None


def chosen_run(site: Site, wanted: str | int | None) -> Run | None:
    """The finished run that a URL names or, if it names none, the current one."""
    return named_run(site, str(wanted)) if wanted else current_run(site)


def named_run(site: Site, wanted: str) -> Run:
    if not wanted.isdecimal() or len(wanted) > MOST_DIGITS:
        raise Http404("A run is named by its number.")
    if run := finished_runs(site).filter(pk=int(wanted)).first():
        return run
    raise RunGone(wanted)


def site_runs(site: Site) -> QuerySet[Run]:
    """All runs, newest first, each with its job and its number of `leaves`."""
    leaves = Count("profiles", filter=Q(profiles__is_leaf=True))
    return (
        site.runs.select_related("job").defer("evaluation").annotate(leaves=leaves).order_by("-pk")
    )


def load_tree(run: Run) -> core.Tree:
    """The run's tree, with the admin's names, ready to assign sessions."""
    rule = InterestRule.objects.filter(run=run).values_list("interests", flat=True).first()
    return core.Tree(
        tuple(map(as_mined, run.profiles.all())),
        run.sessions,
        run.unassigned,
        run.reason,
        run.similarity,
        run.min_similarity,
        tuple(core.Interest(**interest) for interest in rule or ()),
    )


def period_digest(site: Site, first: date, last: date) -> str:
    """Changes whenever the sessions of these days do."""
    days = sorted(pair for pair in day_digests(site).items() if first <= pair[0] <= last)
    return sha256("".join(f"{day}{digest}" for day, digest in days).encode()).hexdigest()


def is_stale(run: Run) -> bool:
    """Whether the sessions of the run's period have changed since it was mined."""
    return run.digest != period_digest(run.site, run.first_day, run.last_day)


def as_mined(profile: Profile) -> core.Profile:
    values = {name: getattr(profile, name) for name in PROFILE_FIELDS}
    return core.Profile(id=profile.number, name=profile.title, **values)
