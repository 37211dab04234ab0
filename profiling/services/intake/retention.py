"""Finding the uploads whose addresses have been kept long enough, and the job that removes them."""

from datetime import timedelta
from itertools import groupby

from django.db.models import Q, QuerySet
from django.utils import timezone

from profiling.core.progress import Progress, between
from profiling.models.intake import Upload
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.queries.uploads import built_rules, site_rules
from profiling.services import jobs
from profiling.services.erasing import empty_journal
from profiling.services.intake.uploads import discard_abandoned


def queue_expiries() -> None:
    """For a worker to call now and then."""
    discard_abandoned()
    for site in Site.objects.filter(intake__rules__retention_days__gt=0):
        if _due(site).exists():
            jobs.enqueue(Job.Kind.EXPIRE, site)


def expire(work: jobs.Work) -> None:
    with work.saving():  # their jobs failed or were cancelled, so they have no page views to keep
        _due(work.site).filter(counted_through=0).delete()
    # Freezing judges an upload's days again, so those that end on the same day go together.
    due = _due(work.site).order_by("last_time")
    groups = [list(own) for _, own in groupby(due, lambda u: u.last_time and u.last_time.date())]
    for done, uploads in enumerate(groups):
        _freeze(work, uploads, between(work.report, done / len(groups), (done + 1) / len(groups)))
    _mask_pages(work)
    empty_journal()


def _mask_pages(work: jobs.Work) -> None:
    """Their names may date from before retention was turned on."""
    from profiling.services.intake.masking import mask_runs

    rules = site_rules(work.site)
    if rules.hides_addresses:
        with work.saving():
            mask_runs(work.site)
            if not rules.builds_like(built_rules(work.site)):
                jobs.enqueue(Job.Kind.REBUILD, work.site)


def _due(site: Site) -> QuerySet[Upload]:
    """Uploads whose requests are all too old, or that have themselves been kept too long."""
    days = site_rules(site).retention_days
    cutoff = timezone.now() - timedelta(days=days)
    old = site.uploads.filter(Q(created_at__lt=cutoff) | Q(last_time__lt=cutoff), expired_at=None)
    settled = old.exclude(state=Upload.State.RECEIVING).exclude(job__state__in=Job.UNFINISHED)
    return settled if days else settled.none()


def _freeze(work: jobs.Work, uploads: list[Upload], progress: Progress) -> None:
    # Here, so that a worker can look for what is due without loading the parser.
    from profiling.core.sessions.shelf import open_shelf
    from profiling.services.intake.freezing import frozen_lines, store_frozen
    from profiling.services.intake.parsing import parse_chunks
    from profiling.services.intake.stored_lines import counted_chunks

    rules = parse_chunks(work, counted_chunks(work.site), between(progress, 0, 0))
    with open_shelf() as shelf:
        lines = frozen_lines(work.site, uploads, rules, progress)
        frozen = {chunk: shelf.put(data) for chunk, data in lines}
        with work.saving():
            for upload in uploads:
                # It may have been extended, or the rule changed, in the meantime.
                if _due(work.site).filter(pk=upload.pk).exists():
                    store_frozen(upload, frozen)
