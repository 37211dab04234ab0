"""Asking for the recommendations of chosen days, or for an evaluation of them."""

from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from profiling.models.jobs import Job
from profiling.models.runs import Run
from profiling.models.sites import Site
from profiling.queries.studies import job_of_asked_study
from profiling.services.database.locks import lock_site
from profiling.services.jobs import cancel, enqueue

KEPT = 5


@transaction.atomic
def request_study(site: Site, first: date, last: date, run: Run | None) -> None:
    """Not while another is under way, or paging through dates would fill the queue."""
    lock_site(site.pk)
    if job_of_asked_study(site) is None:
        asked = site.studies.filter(live=False)
        _request(site, Job.Kind.RECOMMEND, asked, first_day=first, last_day=last, run=run)


@transaction.atomic
def request_evaluation(site: Site, first: date, last: date) -> None:
    lock_site(site.pk)
    asked = site.recommendation_evaluations.all()
    _request(site, Job.Kind.EVALUATE_RECOMMENDATIONS, asked, first_day=first, last_day=last)


def _request(site: Site, kind: Job.Kind, asked: QuerySet[Any], **fields: object) -> None:
    if asked.filter(job__state__in=Job.UNFINISHED, **fields).exists():
        return
    asked.filter(**fields).delete()
    for old in asked.order_by("-pk")[KEPT - 1 :]:
        if old.job:
            cancel(old.job)
        old.delete()
    row = asked.create(site=site, **fields)
    row.job = enqueue(kind, site, row.pk)
    row.save(update_fields=["job"])
