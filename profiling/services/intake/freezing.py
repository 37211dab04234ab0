"""Removing the addresses of some uploads, while keeping the page views that came with them."""

from collections.abc import Callable, Iterator

import numpy as np
from django.utils import timezone

from profiling.core.progress import Progress
from profiling.core.rules import Rules
from profiling.core.sessions import freezing
from profiling.core.sessions.addresses import mask
from profiling.core.sessions.lines import Lines
from profiling.core.sessions.stored import Blob
from profiling.core.sessions.verdicts import Verdicts
from profiling.core.threads import in_threads
from profiling.models.intake import ChunkLines, ChunkText, Upload
from profiling.models.sites import Site
from profiling.queries.uploads import site_verdicts
from profiling.services.database.blobs import sending_blobs
from profiling.services.intake.masking import masked_verdicts
from profiling.services.intake.stored_lines import StoredLines, counted_chunks, days_of
from profiling.services.intake.uploads import MAX_NAME


def frozen_lines(
    site: Site, uploads: list[Upload], rules: Rules, progress: Progress
) -> Iterator[tuple[int, bytes]]:
    """The id of each counted chunk that has requests, and its lines, frozen and packed."""
    verdicts = masked_verdicts(site_verdicts(site))  # the rebuild for retention may not have run

    def freeze(found: tuple[int, Blob, np.ndarray]) -> tuple[int, bytes]:
        chunk, data, outcomes = found
        return chunk, freezing.freeze(Lines.unpack(data), outcomes, rules, verdicts).pack()

    judged = _outcomes(site, uploads, rules, verdicts, progress)
    return in_threads(
        freeze, ((pk, ChunkLines.objects.get(pk=pk).data, outcomes) for pk, outcomes in judged)
    )


def _outcomes(
    site: Site, uploads: list[Upload], rules: Rules, verdicts: Verdicts, progress: Progress
) -> Iterator[tuple[int, np.ndarray]]:
    """Each chunk with the outcomes of its lines, as soon as the last of its days is judged."""
    counted = counted_chunks(site)
    own = counted.filter(upload__in=uploads)
    ids = set(own.values_list("pk", flat=True))
    lines = StoredLines(counted, days_of(own, rules.time_zone), rules.time_zone)
    judged = lines.map(lambda parts, days: freezing.outcomes(list(parts), days, rules, verdicts))
    unfinished: dict[int, np.ndarray] = {}
    for done, (window, found) in enumerate(zip(lines.windows, judged, strict=True)):
        progress("Removing addresses", done / len(lines.windows))
        for source, outcomes in zip(lines.sources(window), found, strict=True):
            if source.chunk not in ids:
                continue
            # Its lines in other windows are NOT_FROZEN here, which is less than any outcome.
            unfinished[source.chunk] = np.maximum(outcomes, unfinished.get(source.chunk, outcomes))
            if max(source.days) <= window.days[-1]:
                yield source.chunk, unfinished.pop(source.chunk)


def store_frozen(upload: Upload, frozen: dict[int, Callable[[], bytes]]) -> None:
    """Call this inside a transaction. `frozen` gives each chunk's lines."""
    upload.chunks.filter(pk__gt=upload.counted_through).delete()
    ChunkText.objects.filter(chunk__upload=upload).delete()
    ChunkLines.objects.filter(chunk__upload=upload, chunk__last_time=None).delete()  # no requests
    for chunk in upload.chunks.all():
        if fetch := frozen.get(chunk.pk):
            with sending_blobs():
                ChunkLines.objects.filter(chunk=chunk).update(data=fetch())
        if chunk.summary["examples"] or mask(chunk.file_name) != chunk.file_name:
            chunk.summary["examples"], chunk.file_name = [], mask(chunk.file_name)
            chunk.save(update_fields=["summary", "file_name"])
    upload.examples, upload.expired_at, upload.state = [], timezone.now(), Upload.State.COUNTED
    upload.name, upload.notes = mask(upload.name)[-MAX_NAME:], [mask(note) for note in upload.notes]
    upload.save(update_fields=["examples", "expired_at", "state", "name", "notes"])
