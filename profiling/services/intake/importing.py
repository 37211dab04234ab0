"""Storing logs and counting them in this process, for commands. No worker is needed."""

from collections.abc import Sequence
from typing import BinaryIO

from django.db import transaction

from profiling.core.errors import InputError
from profiling.core.progress import Progress, quiet
from profiling.core.sessions.inputs import each_stream
from profiling.models.intake import Upload
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.services import jobs
from profiling.services.intake import uploads
from profiling.services.intake.ingestion import ingest
from profiling.services.intake.parsing import has_workers


def ingest_files(
    site: Site, paths: Sequence[str], progress: Progress = quiet
) -> tuple[list[Upload], list[str]]:
    """An upload for each log, or none if one fails. Also says which files were no logs."""
    stored: list[Upload] = []
    skipped: list[str] = []
    is_alone = not has_workers()

    def store(name: str, stream: BinaryIO) -> list[Upload]:
        return [uploads.store(site, name, stream, parse=is_alone)]

    try:
        stored.extend(each_stream(paths, store, skipped))
    except BaseException:
        site.uploads.filter(pk__in=[upload.pk for upload in stored]).delete()
        raise
    with transaction.atomic():
        waiting = [_submit_or_take_over(upload) for upload in stored]
    return [store_now(upload, progress) for upload in waiting], skipped


def store_now(upload: Upload, progress: Progress = quiet) -> Upload:
    """See an upload's job through, and return the upload with its receipt."""
    try:
        job = upload.job and jobs.run_here(upload.job, ingest, progress)
        upload.refresh_from_db()
    except (Job.DoesNotExist, Upload.DoesNotExist):
        raise InputError(f"{upload.name} or its site was deleted during the import.") from None
    if job is None or job.state != Job.State.DONE:
        raise InputError((job and job.error) or f"The import of {upload.name} was cancelled.")
    return upload


def _submit_or_take_over(upload: Upload) -> Upload:
    """An import of the same file that was killed is finished, instead of being stored twice."""
    uploads.lock(upload.site)
    same = {"name": upload.name, "fingerprint": upload.fingerprint, "pk__lt": upload.pk}
    earlier = upload.site.uploads.filter(state=Upload.State.WAITING, **same).first()
    if earlier is None or earlier.job is None:
        uploads.submit(upload, wake_worker=False)
        return upload
    upload.delete()
    if earlier.job.is_finished:
        uploads.submit(earlier, wake_worker=False)
    return earlier
