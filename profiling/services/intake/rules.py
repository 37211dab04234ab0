"""Changing how a site's logs are read."""

from collections.abc import Callable

from django.db import transaction

from profiling.core.errors import InputError
from profiling.core.rules import Rules
from profiling.models.intake import Intake
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.queries.uploads import is_built_like, site_rules
from profiling.services import jobs
from profiling.services.intake.uploads import lock


class RulesChanged(InputError):
    """The rules are no longer those that a change was weighed against."""


@transaction.atomic
def change_rules(
    site: Site, rules: Rules, wake_worker: bool = True, expected: Rules | None = None
) -> bool:
    """Save the rules in place of `expected`, and queue what they call for. True if a rebuild."""
    lock(site)
    old = site_rules(site)
    if expected not in (None, old):
        raise RulesChanged("The rules were changed meanwhile, so this change was not saved.")
    Intake.objects.update_or_create(site=site, defaults={"rules": rules.as_json()})
    site.time_zone = rules.time_zone
    site.save(update_fields=["time_zone"])
    rebuilds = site.uploads.exists() and not rules.builds_like(old)
    if rebuilds:
        jobs.enqueue(Job.Kind.REBUILD, site, wake_worker=wake_worker)
    if rules.retention_days not in (0, old.retention_days):  # runs may outlive every upload
        jobs.enqueue(Job.Kind.EXPIRE, site, wake_worker=wake_worker)
    return rebuilds


def apply_here(site: Site, handler_for: Callable[[str], jobs.Handler], may_erase: bool) -> None:
    """Bring the stored logs in line with the saved rules, in this process or by waiting."""
    rules = site_rules(site)
    # An earlier rebuild or expiry may have failed, or been cancelled.
    if site.days.exists() and not is_built_like(site, rules):
        _ask_for(Job.Kind.REBUILD, site)
    if rules.retention_days and may_erase:
        _ask_for(Job.Kind.EXPIRE, site)
    kinds = (Job.Kind.REBUILD, Job.Kind.EXPIRE)
    unfinished = site.jobs.filter(kind__in=kinds, state__in=Job.UNFINISHED).order_by("pk")
    while job := unfinished.first():  # one may queue another
        try:
            job = jobs.run_here(job, handler_for(job.kind))
        except Job.DoesNotExist:
            raise InputError("The site was deleted meanwhile.") from None
        if job.state != Job.State.DONE:
            cause = job.error or "Their job was cancelled."
            raise InputError(f"The rules are saved, but not applied yet. {cause}")


def _ask_for(kind: Job.Kind, site: Site) -> None:
    if not site.jobs.filter(kind=kind, state__in=Job.UNFINISHED).exists():
        jobs.enqueue(kind, site, wake_worker=False)
