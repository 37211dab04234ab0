"""Judging the days that a change touches, which is all that must be done before any is stored."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from django.db.models import QuerySet

from profiling.core.progress import Progress, between
from profiling.core.rules import Rules
from profiling.core.sessions import stored
from profiling.core.sessions.days import to_day
from profiling.core.sessions.evidence import Ledger
from profiling.core.sessions.shelf import Shelf, open_shelf
from profiling.core.sessions.sifting import Sifted, sift
from profiling.core.sessions.verdicts import Verdicts
from profiling.models.intake import Chunk
from profiling.models.sites import Site
from profiling.queries.sessions import stored_days
from profiling.queries.uploads import built_rules, site_verdicts
from profiling.services.intake.stored_lines import StoredLines, days_of


@dataclass
class Build:
    """Days are numbered from 1970."""

    site: Site
    rules: Rules
    chunks: QuerySet[Chunk]  # all that count
    changed: set[int]  # the days that were judged; some may have no lines left
    verdicts: Verdicts = field(default_factory=Verdicts)
    uploads: list[int] = field(default_factory=list)  # of each file that the windows name
    windows: list[Callable[[], Sifted]] = field(default_factory=list)  # in order, on the shelf


@contextmanager
def building(
    site: Site, rules: Rules, chunks: QuerySet[Chunk], changed: set[int] | None, progress: Progress
) -> Iterator[Build]:
    """What makes the site's days fit `chunks`, if only the lines of the `changed` days differ.

    Every day is redone if `changed` is None, the rules are new, or a verdict flips.
    """
    existing = stored_days(site)
    if changed is None or not rules.builds_like(built_rules(site)):
        changed = existing | days_of(chunks, rules.time_zone)
    with open_shelf() as shelf:
        build = Build(site, rules, chunks, changed)
        _judge(build, shelf, between(progress, 0, 0.5))
        if existing - changed and build.verdicts != site_verdicts(site):
            build = Build(site, rules, chunks, changed | existing)
            _judge(build, shelf, between(progress, 0.5, 0.7))
        progress("Storing sessions", 0.7)
        yield build


def _judge(build: Build, shelf: Shelf, progress: Progress) -> None:
    ledger = _ledger_of_other_days(build)
    lines = StoredLines(build.chunks, build.changed, build.rules.time_zone)
    for done, sifted in enumerate(lines.map(partial(sift, rules=build.rules))):
        progress("Setting robots aside", done / len(lines.windows))
        if sifted:
            ledger.add(sifted.evidence.values(), sifted.parameter_counts)
            build.windows.append(shelf.put(sifted))
    build.uploads, build.verdicts = lines.uploads, ledger.verdicts()


def _ledger_of_other_days(build: Build) -> Ledger:
    ledger = Ledger()
    rows = build.site.days.values_list("day", "evidence", "parameters")
    for day, evidence, counts in rows:
        if to_day(day) not in build.changed:
            ledger.add([evidence], *stored.unpack([counts]))
    return ledger
