"""W3C rows that have only a time of day, as IIS 5 wrote them. Their date is in a `#Date` line."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from profiling.core.logs.chunks import Chunk

UNDATED = re.compile(rb"(?im)^#fields:(?![^\n]*\b(?:date|timestamp))(?=[^\n]*\stime(?!\S))")
DATE = re.compile(rb"(?i)#date:\s*([\w-]{10,11})(?:\s+(\d\d):)?")
HOUR = re.compile(rb"(?:^|\s)(\d\d):\d\d")


@dataclass
class Calendar:
    day: date | None = None
    hour: int = 0
    is_needed: bool = False

    def dated(self, line: bytes) -> bytes:
        if line[:8].lower() == b"#fields:":
            self.is_needed = bool(UNDATED.match(line))
            return b"#Fields: date " + line[8:].lstrip() if self.is_needed else line
        if stated := DATE.match(line):
            self.day, self.hour = _day(stated[1].decode()), int(stated[2] or 0)
        clock = HOUR.search(line) if self.is_needed and not line.startswith(b"#") else None
        if not (clock and self.day):
            return line
        if int(clock[1]) < self.hour - 1:  # midnight has passed
            self.day += timedelta(days=1)
        self.hour = int(clock[1])
        return self.day.isoformat().encode() + (b"\t" if b"\t" in line else b" ") + line


def with_dates(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """The chunks as they would be had the server logged a date column."""
    calendar, header = Calendar(), ""
    for chunk in chunks:
        data = b"\n".join(map(calendar.dated, chunk.data.split(b"\n")))
        dated = Chunk(data, chunk.first_line, header)
        yield dated
        header = dated.next_header()


def date_line_after(lines: bytes) -> str:
    """The `#Date` line under which rows that follow these get their right dates."""
    calendar = Calendar()
    for line in lines.split(b"\n"):
        calendar.dated(line)
    return f"#Date: {calendar.day} {calendar.hour:02}:00:00" if calendar.day else ""


def _day(text: str) -> date | None:
    for spelling in ("%Y-%m-%d", "%d-%b-%Y"):
        with suppress(ValueError):
            day = datetime.strptime(text, spelling).date()  # noqa: DTZ007
            return min(day, date(3000, 1, 1))  # so that days can be added
    return None
