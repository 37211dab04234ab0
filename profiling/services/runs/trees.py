"""Storing a mined tree, with the numbers, names, notes and colours of earlier profiles."""

from collections.abc import Mapping
from itertools import count

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from profiling.core.matching import THE_SAME, alike_of_one_kind, one_to_one
from profiling.core.profiles import LANDING, Tree
from profiling.models.runs import Profile, Recognised, Run
from profiling.models.sites import Site
from profiling.queries.runs import PROFILE_FIELDS
from profiling.services.database.locks import lock_site

REMEMBERED_RUNS = 10
SURELY_THE_SAME = 0.9


@transaction.atomic
def publish_tree(run: Run, tree: Tree) -> Run:
    """Save the run as finished, with its profiles."""
    leaves = {leaf.id for leaf in tree.leaves}
    profiles = [
        Profile(
            run=run,
            number=mined.id,
            name=mined.name,
            is_leaf=mined.id in leaves,
            **{name: getattr(mined, name) for name in PROFILE_FIELDS},
        )
        for mined in tree.profiles
    ]
    _carry_over(run.site, profiles)
    run.sessions, run.unassigned, run.reason = tree.sessions, tree.unassigned, tree.reason
    run.similarity, run.min_similarity = tree.similarity, tree.min_similarity
    run.finished = timezone.now()
    run.save()
    Profile.objects.bulk_create(profiles, batch_size=500)
    return run


def _carry_over(site: Site, profiles: list[Profile]) -> None:
    """The profiles come numbered by their mined ids, and leave with the site's own numbers."""
    locked = lock_site(site.pk)
    forebears = _forebears(site, {profile.number: profile for profile in profiles})
    for profile in profiles:
        if forebear := forebears.get(profile.number):
            profile.label, profile.note = forebear.label, forebear.note
    _colour(profiles, forebears)
    _renumber(locked, profiles, forebears)


def _forebears(site: Site, profiles: Mapping[int, Profile]) -> dict[int, Recognised]:
    """By mined id, the annotation or earlier profile that each profile continues."""
    annotations = {each.number: each for each in site.annotations.all()}
    known: dict[int, Recognised] = {**annotations, **_latest_forms(site)}
    # Annotations go first, so that a name finds its way back after a run split its profile.
    sure = one_to_one(alike_of_one_kind(annotations, profiles, SURELY_THE_SAME))
    matches = one_to_one(sure + alike_of_one_kind(known, profiles, THE_SAME))
    return {match.new: (annotations if match in sure else known)[match.old] for match in matches}


def _latest_forms(site: Site) -> dict[int, Profile]:
    """By number, each profile of the recent runs as it was last seen."""
    recent = list(site.runs.finished().values_list("pk", flat=True)[:REMEMBERED_RUNS])
    by_number = Profile.objects.filter(run__in=recent).values("number").order_by()
    latest = Profile.objects.filter(pk__in=by_number.annotate(last=Max("pk")).values("last"))
    return {each.number: each for each in latest.defer("prototypes")}


def _colour(profiles: list[Profile], forebears: Mapping[int, Recognised]) -> None:
    """Forebears of different runs may have had one colour. Then only the first hands it on."""
    inherited = {forebear.colour for forebear in forebears.values()}
    free = (colour for colour in count() if colour not in inherited)
    given = set()
    # The palette's first colours differ most, so they go to what charts show side by side.
    for profile in sorted(profiles, key=lambda p: (p.kind == LANDING, not p.is_leaf, -p.sessions)):
        forebear = forebears.get(profile.number)
        if forebear and forebear.colour not in given:
            profile.colour = forebear.colour
        else:
            profile.colour = next(free)
        given.add(profile.colour)


def _renumber(site: Site, profiles: list[Profile], forebears: Mapping[int, Recognised]) -> None:
    new = sorted(profile.number for profile in profiles if profile.number not in forebears)
    numbers = {mined: forebear.number for mined, forebear in forebears.items()}
    numbers |= zip(new, count(site.last_profile_number + 1), strict=False)
    for profile in profiles:
        profile.number = numbers[profile.number]
        profile.parent = profile.parent and numbers[profile.parent]
    site.last_profile_number += len(new)
    site.save(update_fields=["last_profile_number"])
