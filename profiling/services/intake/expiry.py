"""The job that removes addresses."""

from itertools import groupby

from profiling.core.progress import Progress, between
from profiling.core.sessions.shelf import open_shelf
from profiling.models.intake import Upload
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.queries.uploads import built_rules, site_rules
from profiling.services.database.erasing import empty_journal
from profiling.services.intake.freezing import frozen_lines, store_frozen
from profiling.services.intake.masking import mask_notices, mask_runs
from profiling.services.intake.parsing import parse_chunks
from profiling.services.intake.retention import due_uploads
from profiling.services.intake.stored_lines import counted_chunks
from profiling.services.jobs import Work, enqueue


def expire(work: Work) -> None:
    groups = _due_groups(work.site)
    for done, uploads in enumerate(groups):
        _freeze(work, uploads, between(work.report, done / len(groups), (done + 1) / len(groups)))
    with work.saving():
        # Their jobs failed or were cancelled, so they have no page views to keep.
        due_uploads(work.site).filter(counted_through=0).delete()
        _mask_pages(work.site)
    empty_journal()


def _due_groups(site: Site) -> list[list[Upload]]:
    """Freezing judges an upload's days again, so those that end on the same day go together."""
    due = due_uploads(site).filter(counted_through__gt=0).order_by("last_time")
    by_day = groupby(due, lambda upload: upload.last_time and upload.last_time.date())
    return [list(uploads) for _, uploads in by_day]


def _freeze(work: Work, uploads: list[Upload], progress: Progress) -> None:
    rules = parse_chunks(work, counted_chunks(work.site), between(progress, 0, 0))
    with open_shelf() as shelf:
        lines = frozen_lines(work.site, uploads, rules, progress)
        frozen = {chunk: shelf.put(data) for chunk, data in lines}
        with work.saving():
            for upload in uploads:
                # It may have been extended, or the rule changed, in the meantime.
                if due_uploads(work.site).filter(pk=upload.pk).exists():
                    store_frozen(upload, frozen)


def _mask_pages(site: Site) -> None:
    """Their names may date from before retention was turned on."""
    rules = site_rules(site)
    if rules.hides_addresses:
        mask_runs(site)
        mask_notices(site)
        if not rules.builds_like(built_rules(site)):
            enqueue(Job.Kind.REBUILD, site)
