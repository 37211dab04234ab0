"""Turning the fetching of pages on and off, and its daily round."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.models.titles import TitleSource
from profiling.services import follow_ups, jobs
from profiling.services.database.erasing import erasing
from profiling.services.database.locks import lock_site

BETWEEN_ROUNDS = timedelta(days=1)


@transaction.atomic
def start_fetching(site: Site, address: str, most_pages: int) -> None:
    """Fetch the busiest pages now, also those that were fetched before."""
    stop_fetching(site)
    changes = {"address": address, "most_pages": most_pages, "asked_at": timezone.now()}
    TitleSource.objects.update_or_create(site=site, defaults=changes)
    jobs.enqueue(Job.Kind.FETCH, site)


@transaction.atomic
def stop_fetching(site: Site) -> None:
    """What was fetched stays."""
    lock_site(site.pk)
    TitleSource.objects.filter(site=site).update(address="", problem="")
    for job in site.jobs.filter(kind=Job.Kind.FETCH, state__in=Job.UNFINISHED):
        jobs.cancel(job)
        follow_ups.title_sources_changed(site)


def remove_fetched(site: Site) -> None:
    """Fetching stops too, or they would be back tomorrow."""
    with erasing():
        stop_fetching(site)
        site.fetched_pages.all().delete()
        follow_ups.title_sources_changed(site)


def queue_fetches() -> None:
    """For a worker to call now and then."""
    is_due = Q(fetched_at=None) | Q(fetched_at__lt=timezone.now() - BETWEEN_ROUNDS)
    for source in TitleSource.objects.exclude(address="").filter(is_due).select_related("site"):
        if source.site.days.filter(sessions__gt=0).exists():
            jobs.enqueue(Job.Kind.FETCH, source.site)
