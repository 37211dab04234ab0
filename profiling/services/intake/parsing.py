"""Parsing stored chunks, here or on every free worker."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import islice

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from profiling.core.durations import SECOND_MS
from profiling.core.logs import chunks as log_chunks
from profiling.core.logs.parse import parse
from profiling.core.progress import Progress, quiet
from profiling.core.rules import Rules
from profiling.core.sessions.hashing import KEY_BYTES
from profiling.core.sessions.lines import Lines, summarise
from profiling.core.sessions.stored import Blob
from profiling.core.threads import in_threads
from profiling.core.zstd import zstd
from profiling.models.intake import Chunk, ChunkLines, ChunkText
from profiling.models.jobs import Job, Worker
from profiling.models.sites import Site
from profiling.queries.uploads import site_rules
from profiling.services.database.blobs import sending_blobs
from profiling.services.jobs import Work

PART_CHUNKS = 4  # parsed by one worker, and stored in one transaction
WORKER_SILENCE = timedelta(minutes=1)


def parse_chunks(work: Work, chunks: QuerySet[Chunk], progress: Progress) -> Rules:
    """Parse those that are new or were parsed under other rules. Returns the rules that all fit."""
    while True:
        rules = site_rules(work.site)
        stale = list(_stale(chunks, rules))
        if not stale:
            return rules
        if len(stale) > PART_CHUNKS and has_workers():
            parts = {(chunk.upload_id, chunk.number // PART_CHUNKS): chunk.pk for chunk in stale}
            work.spread(Job.Kind.PARSE, parts.values(), parse_part, progress)
        else:
            _parse(work, stale, rules, progress)


def parse_part(work: Work) -> None:
    """Parse the target chunk and the few beside it."""
    target, rules = Chunk.objects.get(pk=work.target), site_rules(work.site)
    first = target.number - target.number % PART_CHUNKS
    part = target.upload.chunks.filter(number__range=(first, first + PART_CHUNKS - 1))
    _parse(work, list(_stale(part, rules)), rules, quiet)


def has_workers() -> bool:
    return Worker.objects.filter(seen_at__gt=Now() - WORKER_SILENCE).exists()


def parse_setting(rules: Rules) -> str:
    return f"{rules.time_zone} " + "\n\n".join(rules.log_formats)


def _stale(chunks: QuerySet[Chunk], rules: Rules) -> QuerySet[Chunk]:
    stale = chunks.filter(~Q(parsed_with=parse_setting(rules)), upload__expired_at=None)
    return stale.defer("summary").order_by("pk")


def _parse(work: Work, chunks: Sequence[Chunk], rules: Rules, progress: Progress) -> None:
    def parse_stored(found: tuple[Chunk, Blob]) -> tuple[Chunk, bytes]:
        chunk, data = found
        text = log_chunks.Chunk(zstd.decompress(data), chunk.first_line, chunk.header)
        return chunk, parse_chunk(chunk, text, work.site, rules)

    texts = ((chunk, ChunkText.objects.get(pk=chunk.pk).data) for chunk in chunks)
    parsed, done = in_threads(parse_stored, texts), 0
    while some := dict(islice(parsed, PART_CHUNKS)):
        done += len(some)
        progress("Reading lines", done / len(chunks))
        with work.saving():
            _save(some)


def _save(parsed: dict[Chunk, bytes]) -> None:
    for chunk in parsed:
        chunk.save(update_fields=["parsed_with", "summary", "first_time", "last_time"])
    ChunkLines.objects.filter(chunk__in=parsed).delete()
    with sending_blobs():
        ChunkLines.objects.bulk_create(
            ChunkLines(chunk_id=chunk.pk, data=lines) for chunk, lines in parsed.items()
        )


def parse_chunk(chunk: Chunk, text: log_chunks.Chunk, site: Site, rules: Rules) -> bytes:
    """Fill in what the chunk's row says of its lines, and return them packed. Nothing is saved."""
    parsed = parse(text, rules.time_zone, rules.log_formats)
    lines = Lines.of(parsed.requests, bytes.fromhex(site.visitor_key)[:KEY_BYTES])
    chunk.parsed_with = parse_setting(rules)
    chunk.summary = summarise(parsed, lines, chunk.file_name).as_json()
    chunk.first_time = int(lines.time.min()) // SECOND_MS if len(lines) else None
    chunk.last_time = int(lines.time.max()) // SECOND_MS if len(lines) else None
    return lines.pack()
