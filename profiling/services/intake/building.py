"""Judging the days that a change touches, which is all that must be done before any is stored."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import QuerySet

from profiling.core.progress import Progress, between
from profiling.core.rules import Rules
from profiling.core.sessions.pipeline import Build
from profiling.core.sessions.spill import open_spill_file
from profiling.models.intake import Chunk
from profiling.models.sites import Site
from profiling.queries.lines import StoredDays, StoredLog, describe
from profiling.queries.uploads import is_built_like
from profiling.services.intake.countries import has_old_countries


@contextmanager
def building(
    site: Site, rules: Rules, chunks: QuerySet[Chunk], changed: set[int] | None, progress: Progress
) -> Iterator[Build]:
    """What makes the site's days fit `chunks`, if only the lines of the `changed` days differ.

    Every day is redone if `changed` is None or the rules or the file of countries are new.
    """
    built = StoredDays(site)
    if changed is None or not is_built_like(site, rules) or has_old_countries(site):
        changed = {day for chunk in describe(chunks, rules.time_zone) for day in chunk.days}
        changed.update(built.days)
    with open_spill_file() as spill:
        build = Build(StoredLog(site, chunks, rules.time_zone), built, rules, spill)
        build.prepare(changed, between(progress, 0, 0.7))
        progress("Storing sessions", 0.7)
        yield build
