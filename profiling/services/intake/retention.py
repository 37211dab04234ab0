"""Finding the uploads whose addresses have been kept long enough. `expiry` removes them."""

from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from profiling.models.intake import Upload
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.queries.uploads import site_rules
from profiling.services import jobs


def queue_expiries() -> None:
    """For a worker to call now and then."""
    for site in Site.objects.filter(intake__rules__retention_days__gt=0):
        if due_uploads(site).exists():
            jobs.enqueue(Job.Kind.EXPIRE, site)


def due_uploads(site: Site) -> QuerySet[Upload]:
    """Those whose requests are all too old, or that have themselves been kept too long."""
    days = site_rules(site).retention_days
    cutoff = timezone.now() - timedelta(days=days)
    old = site.uploads.filter(Q(created_at__lt=cutoff) | Q(last_time__lt=cutoff), expired_at=None)
    settled = old.exclude(state=Upload.State.RECEIVING).exclude(job__state__in=Job.UNFINISHED)
    return settled if days else settled.none()
