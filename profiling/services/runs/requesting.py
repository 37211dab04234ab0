"""Asking for a run and deleting one. `mining` does the work."""

from dataclasses import asdict
from datetime import date

from django.db import transaction

from profiling.core.errors import InputError
from profiling.core.hunc.settings import HuncSettings
from profiling.models.jobs import Job
from profiling.models.runs import Run
from profiling.models.sites import Site
from profiling.queries.runs import current_run
from profiling.queries.sessions import daily_traffic
from profiling.services import follow_ups, jobs
from profiling.services.database.locks import lock_site

MOST_PENDING = 10


@transaction.atomic
def request_run(
    site: Site, first: date, last: date, settings: HuncSettings, filters: str = ""
) -> Run:
    """Queue a run that stays until it is deleted. Its period shrinks to the days with sessions.

    `filters` are as in an address, with the `run` whose profiles they name, if they name any.
    """
    if first > last:
        raise InputError("The first day must not be after the last.")
    days = [each.day for each in daily_traffic(site, first, last) if each.sessions]
    if not days:
        raise InputError("There are no sessions in this period. Choose other days or upload a log.")
    if site.runs.filter(job__state__in=Job.UNFINISHED).count() >= MOST_PENDING:
        raise InputError(f"{MOST_PENDING} runs are already waiting. Let one end, or cancel it.")
    run = site.runs.create(
        first_day=days[0], last_day=days[-1], settings=asdict(settings), filters=filters
    )
    run.job = jobs.enqueue(Job.Kind.RUN, site, run.pk)
    run.save(update_fields=["job"])
    return run


def request_evaluation(run: Run) -> Job:
    return jobs.enqueue(Job.Kind.EVALUATE_RUN, run.site, run.pk)


@transaction.atomic
def delete_run(run: Run) -> None:
    """Delete a run and stop all work on it."""
    site = lock_site(run.site_id)
    in_use = current_run(site)
    site.jobs.filter(kind__in=[Job.Kind.RUN, Job.Kind.EVALUATE_RUN], target=run.pk).delete()
    run.delete()
    if current_run(site) != in_use:
        follow_ups.run_finished(site)
