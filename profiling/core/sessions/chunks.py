"""Which lines a site has: its chunks, the hours that each covers, and those of a wrong clock."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

import numpy as np

from profiling.core.durations import HOUR_MS, HOUR_SECONDS
from profiling.core.logs.requests import Parsed
from profiling.core.rules import NO_AGENT
from profiling.core.sessions.days import requests_by_day
from profiling.core.sessions.receipt import Example
from profiling.core.sessions.summary import FUTURE_HOURS, Summary
from profiling.core.visitors.lines import Lines

F = TypeVar("F", bound=Hashable)
STRAY_GAP_HOURS = 366 * 24
STRAY_LINES, STRAY_SHARE = 3, 0.01  # at most one or the other


@dataclass(frozen=True)
class ChunkInfo:
    id: int
    file: Hashable
    days: Mapping[int, int]  # its requests on each, but for those in the `misdated` hours
    misdated: frozenset[int]

    def well_dated(self, lines: Lines) -> Lines:
        if not self.misdated:
            return lines
        return lines.only(~np.isin(lines.time // HOUR_MS, list(self.misdated)))


def describe_chunks(
    chunks: Iterable[tuple[int, F, Mapping[int, int]]], received: Mapping[F, datetime], zone: str
) -> list[ChunkInfo]:
    """From the id, file and requests by hour of all the chunks of some files."""
    chunks = list(chunks)
    files: dict[F, Counter[int]] = defaultdict(Counter)
    for _, file, hours in chunks:
        files[file].update(hours)
    misdated = {file: _misdated(hours, received[file]) for file, hours in files.items()}
    found = []
    for number, file, hours in chunks:
        wrong = frozenset(misdated[file] & hours.keys())
        kept = {hour: hours[hour] for hour in hours.keys() - wrong} if wrong else hours
        found.append(ChunkInfo(number, file, requests_by_day(kept, zone), wrong))
    return found


def _misdated(hours: Counter[int], received: datetime) -> set[int]:
    """The hours of a file that had not come yet, and stray ones years from the rest."""
    found = np.array(sorted(hours), np.int64)
    is_future = found > received.timestamp() / HOUR_SECONDS + FUTURE_HOURS
    past = found[~is_future]
    spell = np.cumsum(np.diff(past, prepend=past[:1]) > STRAY_GAP_HOURS)
    sizes = np.bincount(spell, list(map(hours.__getitem__, past.tolist())), 1)
    few = min(max(STRAY_LINES, STRAY_SHARE * sizes.sum()), sizes.max() / 3)
    return {*found[is_future].tolist(), *past[sizes[spell] <= few].tolist()}


def summarise_lines(lines: Lines) -> Summary:
    hours, counts = np.unique(lines.time // HOUR_MS, return_counts=True)
    return Summary(
        without_agent=int(lines.agent.fits(lines.agent.values.is_in(["", NO_AGENT])).sum()),
        hours=Counter(dict(zip(hours.tolist(), counts.tolist(), strict=True))),
    )


def summarise(parsed: Parsed, lines: Lines, file: str) -> Summary:
    summary = summarise_lines(lines)
    summary.unreadable, summary.ignored = len(parsed.unreadable), parsed.ignored
    summary.formats = Counter(parsed.formats)
    summary.examples = [Example(file, number, text) for number, text in parsed.examples]
    if len(lines):
        clients = parsed.requests.client.codes
        busiest = clients == np.bincount(clients).argmax()
        summary.busiest[int(lines.address[busiest.argmax()])] = int(busiest.sum())
    return summary
