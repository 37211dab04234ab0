"""Sessions straight from log files, with no database."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import polars as pl

from profiling.core.groups import group_by
from profiling.core.logs import files
from profiling.core.logs.chunks import Chunk
from profiling.core.logs.parse import parse
from profiling.core.rules import Rules
from profiling.core.sessions import stored
from profiling.core.sessions.cutting import cut, stretches
from profiling.core.sessions.days import Window, requests_by_day, windows
from profiling.core.sessions.evidence import Ledger
from profiling.core.sessions.gathering import Part
from profiling.core.sessions.hashing import NO_KEY
from profiling.core.sessions.lines import Lines, summarise
from profiling.core.sessions.receipt import Receipt, printable
from profiling.core.sessions.sifting import Sifted, sift
from profiling.core.sessions.sources import each_stream, note_of
from profiling.core.sessions.summary import Summary
from profiling.core.sessions.table import Sessions
from profiling.core.sessions.verdicts import Verdicts
from profiling.core.threads import in_threads

DEFAULT_RULES = Rules()
LONG_LOG = 3_000_000  # requests: enough to give every thread a large window


class ReadChunk(NamedTuple):
    part: Part
    summary: Summary
    clients: pl.DataFrame  # the address of each visitor


class Settled(NamedTuple):
    views: dict[int, pl.DataFrame]  # of each day
    statuses: pl.DataFrame
    counts: Counter[str]


@dataclass(frozen=True)
class Reading:
    receipt: Receipt
    verdicts: Verdicts
    _statuses: list[pl.DataFrame]
    _views: pl.DataFrame
    _clients: list[pl.DataFrame]

    @cached_property
    def sessions(self) -> Sessions:
        return stored.to_sessions(self._views)

    @cached_property
    def gone(self) -> set[str]:
        return stored.gone(self._statuses)

    def clients(self) -> pl.Series:
        """The address of each session."""
        known = pl.concat(self._clients).unique("visitor")
        wanted = pl.DataFrame({"visitor": self.sessions.visitors})
        return wanted.join(known, on="visitor", maintain_order="left")["client"]

    def page_views(self) -> pl.DataFrame:
        """Client, time and url, in time order."""
        client = self.clients().gather(self._views["first"].cum_sum() - 1)
        time = pl.from_epoch("time").dt.replace_time_zone("UTC")
        views = self._views.select(client, time, pl.col("url").cast(pl.String))
        return views.sort("time", maintain_order=True)


def read_logs(
    paths: Sequence[str | Path], rules: Rules = DEFAULT_RULES, keep_robots: bool = False
) -> Reading:
    """Read logs and archives of logs as one site's. `-` is standard input."""
    notes: list[str] = []
    chunks = list(in_threads(lambda found: _read(*found, rules), _chunks(paths, rules, notes)))
    summary = Summary.total(chunk.summary for chunk in chunks)
    clients = [chunk.clients for chunk in chunks]
    verdicts, settled = _judge(_windows(chunks, summary, rules), rules, keep_robots)
    receipt = summary.receipt(sum((each.counts for each in settled), Counter[str]()), notes)
    statuses = [each.statuses for each in settled]
    views = {day: own for each in settled for day, own in each.views.items()}
    del settled  # so that a day's views are freed once it is cut
    days = sorted(views)
    found = stretches(((day, views.pop(day)) for day in days), wanted=set(days))
    sessions = in_threads(partial(cut, timeout_minutes=rules.timeout_minutes), found)
    return Reading(receipt, verdicts, statuses, pl.concat([stored.NO_SESSIONS, *sessions]), clients)


def _chunks(
    paths: Sequence[str | Path], rules: Rules, notes: list[str]
) -> Iterator[tuple[int, str, Chunk]]:
    """Each chunk, after the number and name of its file. Adds to `notes` as it goes."""
    logs = each_stream(
        paths, lambda name, data: files.read_logs(data, name, rules.log_formats), notes
    )
    for number, file in enumerate(logs):
        yield from ((number, printable(file.name), chunk) for chunk in file.chunks)
        if file.note:
            notes.append(note_of(file))


def _read(file: int, name: str, chunk: Chunk, rules: Rules) -> ReadChunk:
    parsed = parse(chunk, rules.time_zone, rules.log_formats)
    lines = Lines.of(parsed.requests, NO_KEY)
    _, firsts = group_by(lines.visitor)
    addresses = parsed.requests.client.take(firsts).decoded()
    clients = pl.DataFrame({"visitor": lines.visitor[firsts], "client": addresses})
    return ReadChunk(Part(file, lines), summarise(parsed, lines, name), clients)


def _windows(
    chunks: list[ReadChunk], summary: Summary, rules: Rules
) -> Iterator[tuple[list[Part], Window]]:
    """Each window after its parts. Empties `chunks`, so that judged lines are freed."""
    zone = rules.time_zone
    waiting = [(set(requests_by_day(each.summary.hours, zone)), each.part) for each in chunks]
    chunks.clear()
    sizes = requests_by_day(summary.hours, zone)
    # Each window goes through the site's URLs again, so a long log is better off with larger ones.
    for window in windows(sizes, zone, scale=2 if sizes.total() > LONG_LOG else 1):
        needed = [part for days, part in waiting if not days.isdisjoint(window.days)]
        waiting = [(days, part) for days, part in waiting if days and max(days) > window.days[-1]]
        yield needed, window


def _judge(
    found: Iterable[tuple[list[Part], Window]], rules: Rules, keep_robots: bool
) -> tuple[Verdicts, list[Settled]]:
    sifted = list(filter(None, in_threads(lambda each: sift(*each, rules, keep_robots), found)))
    ledger = Ledger()
    for each in sifted:
        ledger.add(each.evidence.values(), each.parameter_counts)
    verdicts = ledger.verdicts()
    return verdicts, list(in_threads(partial(_settle, verdicts=verdicts, rules=rules), sifted))


def _settle(sifted: Sifted, verdicts: Verdicts, rules: Rules) -> Settled:
    urls = sifted.pages.urls(verdicts, rules)
    return Settled(
        views=stored.by_day(sifted.page_views(urls, verdicts)),
        statuses=sifted.statuses(urls, verdicts, rules),
        counts=sum(sifted.counts(verdicts).values(), Counter[str]()),
    )
