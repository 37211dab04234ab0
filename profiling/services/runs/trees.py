"""Storing a mined tree, with the numbers, names, notes and colours of earlier profiles."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from profiling.core.matching import THE_SAME, Match, alike_of_one_kind, one_to_one
from profiling.core.profiles import LANDING, REST, Tree
from profiling.models.runs import PALETTE_SIZE, InterestRule, Profile, Recognised, Run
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
            is_broad=tree.is_broad(mined),
            **{name: getattr(mined, name) for name in PROFILE_FIELDS},
        )
        for mined in tree.profiles
    ]
    numbers = _carry_over(run.site, profiles)
    run.sessions, run.unassigned, run.reason = tree.sessions, tree.unassigned, tree.reason
    run.similarity, run.min_similarity = tree.similarity, tree.min_similarity
    run.finished = timezone.now()
    run.save()
    Profile.objects.bulk_create(profiles, batch_size=500)
    if tree.interests:
        rule = [
            vars(replace(each, profile=numbers.get(each.profile, 0))) for each in tree.interests
        ]
        InterestRule.objects.create(run=run, interests=rule)
    return run


def _carry_over(site: Site, profiles: list[Profile]) -> dict[int, int]:
    """The profiles come numbered by their mined ids. Gives each the site's number, by those ids."""
    locked = lock_site(site.pk)
    forebears = _forebears(site, {profile.number: profile for profile in profiles})
    for profile in profiles:
        if forebear := forebears.get(profile.number):
            profile.label, profile.note = forebear.label, forebear.note
    _colour(site, profiles, forebears)
    return _renumber(locked, profiles, forebears)


def _forebears(site: Site, profiles: Mapping[int, Profile]) -> dict[int, Recognised]:
    """By mined id, the annotation or earlier profile that each profile continues."""
    annotations = {each.number: each for each in site.annotations.all()}
    latest = _latest_forms(site)
    known: dict[int, Recognised] = {**annotations, **latest}
    # Annotations go first, so that a name finds its way back after a run split its profile.
    sure = one_to_one(alike_of_one_kind(annotations, profiles, SURELY_THE_SAME))
    matches = one_to_one(sure + alike_of_one_kind(known, profiles, THE_SAME))
    # A rest has no pages of its own to be known by, so it goes with its interest.
    rests = {each.parent: each.number for each in latest.values() if each.kind == REST}
    continued = {match.new: match.old for match in matches}
    following = [
        Match(rests[continued[each.parent]], each.number, 1)
        for each in profiles.values()
        if each.kind == REST and each.parent in continued and continued[each.parent] in rests
    ]
    matches = one_to_one(following + matches)
    return {match.new: (annotations if match in sure else known)[match.old] for match in matches}


def _latest_forms(site: Site) -> dict[int, Profile]:
    """By number, each profile of the recent runs as it was last seen."""
    recent = list(site.runs.finished().values_list("pk", flat=True)[:REMEMBERED_RUNS])
    by_number = Profile.objects.filter(run__in=recent).values("number").order_by()
    latest = Profile.objects.filter(pk__in=by_number.annotate(last=Max("pk")).values("last"))
    return {each.number: each for each in latest.defer("prototypes").order_by("pk")}


def _colour(site: Site, profiles: list[Profile], forebears: Mapping[int, Recognised]) -> None:
    """A match keeps its colour. A new profile gets none that the last run showed, if it can."""
    last_run = site.runs.finished().first()
    before = list(last_run.profiles.values_list("colour", "level")) if last_run else []
    inherited = {
        profile.number: forebears[profile.number].colour
        for profile in profiles
        if profile.number in forebears
    }
    taken = {*inherited.values(), *(colour for colour, _ in before)}
    # The palette repeats, and level 1 is shown side by side, so there a hue must be free too.
    hues = {colour % PALETTE_SIZE for colour, level in before if level == 1}
    hues |= {
        inherited[p.number] % PALETTE_SIZE
        for p in profiles
        if p.level == 1 and p.number in inherited
    }
    given: set[int] = set()
    # The palette's first colours differ most, so they go to the largest at the top.
    for profile in sorted(
        profiles, key=lambda p: (p.level > 1, p.kind in (LANDING, REST), -p.sessions)
    ):
        colour = inherited.get(profile.number)
        if colour is None or colour in given:  # forebears of different runs may have had one
            avoided = hues if profile.level == 1 and len(hues) < PALETTE_SIZE else ()
            colour = next(c for c in count() if c not in taken and c % PALETTE_SIZE not in avoided)
            taken.add(colour)
            hues.add(colour % PALETTE_SIZE)
        profile.colour = colour
        given.add(colour)


def _renumber(
    site: Site, profiles: list[Profile], forebears: Mapping[int, Recognised]
) -> dict[int, int]:
    new = sorted(profile.number for profile in profiles if profile.number not in forebears)
    numbers = {mined: forebear.number for mined, forebear in forebears.items()}
    numbers |= zip(new, count(site.last_profile_number + 1), strict=False)
    for profile in profiles:
        profile.number = numbers[profile.number]
        profile.parent = profile.parent and numbers[profile.parent]
    site.last_profile_number += len(new)
    site.save(update_fields=["last_profile_number"])
    return numbers
