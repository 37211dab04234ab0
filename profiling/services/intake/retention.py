"""Finding the lines whose addresses have been kept long enough. `expiry` removes them."""

from datetime import datetime, timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from profiling.core.rules import Rules
from profiling.core.sessions.summary import FUTURE_HOURS
from profiling.models.intake import Chunk, Upload
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.queries.uploads import site_rules
from profiling.services import jobs


def queue_expiries() -> None:
    """For a worker to call now and then."""
    for site in Site.objects.filter(intake__rules__retention_days__gt=0):
        queue_expiry(site, received_chunks(site))


def queue_expiry(site: Site, chunks: QuerySet[Chunk]) -> None:
    """If any of the chunks is due."""
    rules = site_rules(site)
    if rules.retention_days and due_chunks(site, cutoff_of(rules)).filter(pk__in=chunks).exists():
        jobs.enqueue(Job.Kind.EXPIRE, site)


def cutoff_of(rules: Rules) -> datetime:
    return timezone.now() - timedelta(days=rules.retention_days)


def latest_arrival(cutoff: datetime) -> datetime:
    """An upload from before this has only lines that are older than the cutoff, or misdated."""
    return cutoff - timedelta(hours=FUTURE_HOURS)


def received_chunks(site: Site) -> QuerySet[Chunk]:
    return Chunk.objects.filter(upload__site=site).exclude(upload__state=Upload.State.RECEIVING)


def due_chunks(site: Site, cutoff: datetime) -> QuerySet[Chunk]:
    is_old = Q(oldest_text__lt=int(cutoff.timestamp())) | Q(
        upload__created_at__lt=latest_arrival(cutoff)
    )
    # 0.2.0 left some addresses in the user agents of the lines that it froze.
    is_frozen = Q(text=None, parsed_with="", lines__isnull=False)
    return received_chunks(site).filter(is_old & Q(text__isnull=False) | is_frozen)
