"""What other rules would make of a site's newest lines: a dry run, which stores nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl
from django.db.models import F

from profiling.core.durations import HOUR_MS
from profiling.core.logs import chunks as log_chunks
from profiling.core.rules import Rules
from profiling.core.sessions import stored
from profiling.core.sessions.cutting import cut, stretches
from profiling.core.sessions.days import Window, requests_by_day, to_date, windows
from profiling.core.sessions.evidence import Ledger
from profiling.core.sessions.gathering import Part
from profiling.core.sessions.lines import Lines
from profiling.core.sessions.receipt import Receipt
from profiling.core.sessions.sifting import sift
from profiling.core.zstd import zstd
from profiling.models.intake import Chunk, ChunkLines, ChunkText
from profiling.models.sites import Site
from profiling.queries.uploads import site_rules
from profiling.services.intake.parsing import parse_chunk, parse_setting
from profiling.services.intake.stored_lines import counted_chunks

MOST_LINES = 500_000  # someone waits for the page
PAGES_LISTED = 10


class Figures(NamedTuple):
    sessions: int = 0
    page_views: int = 0
    pages: int = 0
    robot_requests: int = 0


class PageChange(NamedTuple):
    """In page views."""

    url: str
    before: int
    after: int


@dataclass(frozen=True)
class Effect:
    before: Figures
    after: Figures
    losses: list[PageChange]  # the largest first
    gains: list[PageChange]
    first: date | None  # of the days covered; None if no line could be read
    last: date | None
    is_whole: bool  # whether every stored line was tried
    has_whole_days: bool  # False if one day alone is too much

    @property
    def removes_most(self) -> bool:
        before, after = self.before, self.after
        return 2 * after.sessions < before.sessions or 2 * after.page_views < before.page_views

    @property
    def changes_figures(self) -> bool:
        return bool(self.before != self.after or self.losses or self.gains)


def effect_of(site: Site, rules: Rules) -> Effect:
    """Both sides are worked out alike, as the stored sessions may still await a rebuild."""
    old = site_rules(site)
    sample = _newest(site, old.time_zone, with_unreadable=rules.log_formats != old.log_formats)
    before, after = (_try(site, sample, each) for each in (old, rules))
    urls = sorted(before.views.keys() | after.views.keys())
    changes = [PageChange(url, before.views[url], after.views[url]) for url in urls]
    changes.sort(key=lambda page: -abs(page.after - page.before))
    days = before.days | after.days
    return Effect(
        before=before.figures,
        after=after.figures,
        losses=[page for page in changes if page.after < page.before][:PAGES_LISTED],
        gains=[page for page in changes if page.after > page.before][:PAGES_LISTED],
        first=to_date(min(days)) if days else None,
        last=to_date(max(days)) if days else None,
        is_whole=sample.first_day is None and sample.has_whole_days,
        has_whole_days=sample.has_whole_days,
    )


@dataclass(frozen=True)
class _Sample:
    chunks: Sequence[Chunk]  # in the order in which they claim a line that several hold
    first_day: int | None = None  # None if no day is left out
    start: int = 0  # of that day, in milliseconds
    has_whole_days: bool = True


def _newest(site: Site, zone: str, with_unreadable: bool) -> _Sample:
    order = (F("upload__expired_at").asc(nulls_last=True), "upload", "number")
    chunks = list(counted_chunks(site).order_by(*order))
    held = {chunk: requests_by_day(dict(chunk.summary["hours"]), zone) for chunk in chunks}
    sizes: Counter[int] = Counter()
    for own in held.values():
        sizes.update(own)
    days, total = set(), 0
    for day in sorted(sizes, reverse=True):
        # A few lines after midnight are no sample, so the day before is taken whatever its size.
        if total + sizes[day] > MOST_LINES and total > MOST_LINES // 10:
            break
        days.add(day)
        total += sizes[day]

    def wanted(chunk: Chunk) -> int:
        """A new format may read lines whose time is not known yet."""
        lines = sum(count for day, count in held[chunk].items() if day in days)
        return lines + (chunk.summary["unreadable"] if with_unreadable else 0)

    candidates = sorted(filter(wanted, chunks), key=lambda each: -(each.last_time or np.inf))
    taken, total = set(), 0
    for chunk in candidates:
        if total < 2 * MOST_LINES:
            taken.add(chunk)
            total += wanted(chunk)
    is_complete = len(taken) == len(candidates)
    sample = _Sample([each for each in chunks if each in taken], has_whole_days=is_complete)
    if len(days) == len(sizes):
        return sample
    return replace(sample, first_day=min(days), start=int(Window([min(days)], zone).midnights[0]))


class _Trial(NamedTuple):
    figures: Figures
    views: Counter[str]  # of each page
    days: set[int]


def _try(site: Site, sample: _Sample, rules: Rules) -> _Trial:
    parts = _parts(site, sample, rules)
    hours: Counter[int] = Counter()
    for part in parts:
        found, counts = np.unique(part.lines.time // HOUR_MS, return_counts=True)
        hours.update(dict(zip(found.tolist(), counts.tolist(), strict=True)))
    spans = windows(requests_by_day(hours, rules.time_zone), rules.time_zone)
    judged = [sifted for window in spans if (sifted := sift(parts, window, rules))]

    ledger = _ledger_before(site, sample.first_day)
    for sifted in judged:
        ledger.add(sifted.evidence.values(), sifted.parameter_counts)
    verdicts, robots = ledger.verdicts(), 0
    by_day: dict[int, pl.DataFrame] = {}
    for sifted in judged:
        by_day |= stored.by_day(sifted.page_views(sifted.pages.urls(verdicts, rules), verdicts))
        robots += sum(Receipt(counts=own).robots for own in sifted.counts(verdicts).values())

    sessions, views = 0, Counter[str]()
    for stretch in stretches(sorted(by_day.items()), wanted=by_day):
        own = cut(stretch, rules.timeout_minutes)
        sessions += int(own["first"].sum())
        views.update(dict(own["url"].value_counts().iter_rows()))
    days = {day for sifted in judged for day in sifted.last_times}
    return _Trial(Figures(sessions, views.total(), len(views), robots), views, days)


def _parts(site: Site, sample: _Sample, rules: Rules) -> list[Part]:
    files: dict[tuple[int, int], int] = {}
    parts = []
    for chunk in sample.chunks:
        if (lines := _lines(site, chunk, rules)) is not None:
            file = files.setdefault((chunk.upload_id, chunk.file), len(files))
            parts.append(Part(file, lines.only(lines.time >= sample.start)))
    return parts


def _lines(site: Site, chunk: Chunk, rules: Rules) -> Lines | None:
    """Parsed again if the rules call for it and the text is kept. None if deleted meanwhile."""
    is_stale = chunk.parsed_with != parse_setting(rules)
    if is_stale and (row := ChunkText.objects.filter(pk=chunk.pk).first()):
        text = log_chunks.Chunk(zstd.decompress(row.data), chunk.first_line, chunk.header)
        return Lines.unpack(parse_chunk(Chunk(file_name=chunk.file_name), text, site, rules))
    packed = ChunkLines.objects.filter(pk=chunk.pk).first()
    return Lines.unpack(packed.data) if packed else None


def _ledger_before(site: Site, first_day: int | None) -> Ledger:
    """The days that are not tried still weigh in the site's verdicts."""
    ledger = Ledger()
    if first_day is not None:
        earlier = site.days.filter(day__lt=to_date(first_day))
        for evidence, counts in earlier.values_list("evidence", "parameters"):
            ledger.add([evidence], *stored.unpack([counts]))
    return ledger
