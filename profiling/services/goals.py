"""Adding, changing and deleting goals."""

from collections.abc import Sequence

from django.db import transaction

from profiling.core.entries import Hosts, goal_pattern
from profiling.core.errors import InputError
from profiling.core.facts.filters import MOST_STARS
from profiling.core.facts.goals import KINDS, Step
from profiling.core.visitors.masking import mask
from profiling.models.goals import Goal
from profiling.models.sites import LONGEST_NAME, Site
from profiling.queries.rules import logged_hosts
from profiling.queries.uploads import site_rules
from profiling.services.intake.uploads import lock

MOST_GOALS, MOST_STEPS = 20, 8


@transaction.atomic
def save_goal(
    site: Site, name: str, target: Step, steps: Sequence[Step] = (), old: Goal | None = None
) -> Goal:
    """From patterns as they were typed."""
    lock(site)
    name, hosts = " ".join(name.split()), logged_hosts(site)
    if len(steps) > MOST_STEPS:
        raise InputError(f"A funnel has up to {MOST_STEPS} steps before its goal.")
    # Those that are stored already stay as they are.
    stored = {Step(old.kind, old.pattern), *map(Step._make, old.steps)} if old else set()
    target, *before = (s if s in stored else _understood(s, hosts) for s in (target, *steps))
    goal = old or Goal(site=site)
    goal.name, (goal.kind, goal.pattern), goal.steps = name, target, list(map(list, before))
    if site_rules(site).hides_addresses:
        _mask(goal)
    if not 0 < len(goal.name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"A name needs 1 to {LONGEST_NAME} printable characters.")
    others = [each.name.casefold() for each in site.goals.all() if each.pk != goal.pk]
    if goal.name.casefold() in others:
        raise InputError(f"There is a goal called “{goal.name}” already.")
    if len(others) >= MOST_GOALS:
        raise InputError(f"A site keeps up to {MOST_GOALS} goals. Delete one first.")
    goal.save()
    return goal


def _understood(step: Step, hosts: Hosts) -> Step:
    if step.kind not in KINDS or not step.pattern.strip():
        raise InputError("A goal needs a kind and a pattern, such as the page /thanks.")
    if step.pattern.count("*") > MOST_STARS:
        raise InputError(f"A pattern can have up to {MOST_STARS} stars.")
    return Step(step.kind, goal_pattern(step.pattern.strip(), hosts))


def delete_goal(goal: Goal) -> None:
    Goal.objects.filter(pk=goal.pk).delete()


def mask_goals(site: Site) -> None:
    """For when retention is turned on, which renames their pages likewise."""
    for goal in site.goals.all():
        name = goal.name
        _mask(goal)
        if goal.name != name:  # two may now read the same
            goal.name = f"{goal.name[: LONGEST_NAME - 12]} {goal.pk}"
        site.goals.filter(pk=goal.pk).update(name=goal.name, pattern=goal.pattern, steps=goal.steps)


def _mask(goal: Goal) -> None:
    goal.name, goal.pattern = mask(goal.name), mask(goal.pattern)
    goal.steps = [[kind, mask(pattern)] for kind, pattern in goal.steps]
