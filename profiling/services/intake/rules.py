"""Changing how a site's logs are read."""

from dataclasses import replace

from django.db import transaction

from profiling.core.rules import NO_AGENT, Rules
from profiling.models.intake import Intake
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.queries.uploads import site_rules
from profiling.services import jobs
from profiling.services.intake.uploads import lock


@transaction.atomic
def change_rules(site: Site, rules: Rules, wake_worker: bool = True) -> None:
    """Save the rules, and queue what they call for."""
    lock(site)
    old = site_rules(site)
    Intake.objects.update_or_create(site=site, defaults={"rules": rules.as_json()})
    site.time_zone = rules.time_zone
    site.save(update_fields=["time_zone"])
    if site.uploads.exists() and not rules.builds_like(old):
        jobs.enqueue(Job.Kind.REBUILD, site, wake_worker=wake_worker)
    if rules.retention_days not in (0, old.retention_days):  # runs may outlive every upload
        jobs.enqueue(Job.Kind.EXPIRE, site, wake_worker=wake_worker)


@transaction.atomic
def overrule(site: Site, agent: str, robot: bool | None) -> None:
    """Count a user agent as a robot's or a person's from now on. None leaves it to be judged."""
    lock(site)
    rules = site_rules(site)
    agent = agent or NO_AGENT
    people = _with_or_without(rules.people_agents, agent, robot is False)
    robots = _with_or_without(rules.robot_agents, agent, robot is True)
    change_rules(site, replace(rules, people_agents=people, robot_agents=robots))


@transaction.atomic
def use_reason(site: Site, reason: str, used: bool) -> None:
    """Start or stop setting visitors aside for one reason, named by its key."""
    lock(site)
    rules = site_rules(site)
    ignored = _with_or_without(rules.ignored_reasons, reason, not used)
    change_rules(site, replace(rules, ignored_reasons=ignored))


def _with_or_without(entries: tuple[str, ...], entry: str, is_wanted: bool) -> tuple[str, ...]:
    others = tuple(each for each in entries if each != entry)
    return (*others, entry) if is_wanted else others
