"""The logs in an upload, as chunks. What is no log is left out, with the reason."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import IO

from profiling.core.errors import InputError
from profiling.core.logs import diagnosis
from profiling.core.logs.archives import Unpacker
from profiling.core.logs.chunks import Chunk, cut_chunks
from profiling.core.logs.formats.dating import UNDATED, with_dates
from profiling.core.logs.formats.format import DateOrder
from profiling.core.logs.formats.tables import Table, find_table
from profiling.core.logs.parse import count_requests
from profiling.core.logs.source import Source

HEAD_BYTES = 16_384
CUT_OFF = "It is cut off. The whole lines before the cut were kept."


class NotALog(InputError):
    """The file holds no requests."""


@dataclass
class LogFile:
    name: str
    chunks: Iterator[Chunk] = field(default_factory=lambda: iter(()))
    """To be used up before the next file is taken."""
    note: str = ""
    """Once they are: that the file is cut off, or why it was left out."""


def read_logs(stream: IO[bytes], name: str, log_format: str = "") -> Iterator[LogFile]:
    """Raises NotALog at the end if no file was a log, and InputError for damage or excess."""
    unpacker, any_log, cut_off = Unpacker(), False, False
    refusals: list[tuple[str, str]] = []
    with _naming(name):
        for member, source in unpacker.open(stream, name):
            if member.endswith("/[Content_Types].xml"):
                raise NotALog("It is an Office document. Save the table as CSV.")
            if "/._" in member:  # what macOS adds for each file
                continue
            log = LogFile(member.replace("\0", ""))
            try:
                log.chunks = _noting(log, _recognised(source, unpacker, log_format), unpacker)
                any_log = True
            except NotALog as refusal:
                log.note = f"Left out. {refusal}"
                refusals.append((log.name, str(refusal)))
            yield log
            cut_off |= log.note == CUT_OFF
    if not any_log:
        raise NotALog(_no_log(name, refusals, unpacker.cut_off))
    if unpacker.cut_off and not cut_off:
        yield LogFile(name, note=CUT_OFF)


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{name}: {error}",)
        raise


def _noting(log: LogFile, chunks: Iterator[Chunk], unpacker: Unpacker) -> Iterator[Chunk]:
    with _naming(log.name):
        yield from chunks
    if unpacker.cut_off:
        log.note, unpacker.cut_off = CUT_OFF, False


def _no_log(name: str, refusals: list[tuple[str, str]], cut_off: bool) -> str:
    if cut_off and all(why == "It is empty." for _, why in refusals):
        return f"{name}: It is cut off before its first whole line."
    if not refusals:
        return f"{name}: It is an empty archive."
    first = ": ".join(refusals[0])
    return first if len(refusals) == 1 else f"{name}: No file in it is an access log. {first}"


def _recognised(source: Source, unpacker: Unpacker, log_format: str) -> Iterator[Chunk]:
    if kind := diagnosis.foreign_kind(source.peek(32)):
        raise NotALog(kind)
    chunks = cut_chunks(source, lambda: unpacker.cut_off)
    if UNDATED.search(source.peek(HEAD_BYTES).removeprefix(BOM_UTF8)):
        chunks = with_dates(chunks)
    first = next(chunks, Chunk(b""))
    head = first.data[:HEAD_BYTES]
    lines = head.decode(errors="replace").replace("\r", "").split("\n")
    if count_requests(Chunk(head.rpartition(b"\n")[0]), log_format):
        return chain([first], chunks)
    if table := find_table(lines):
        rows = table.rows_of(first)
        table = _with_date_order(table, rows, lines)
        if count_requests(replace(rows, header=table.header), log_format):
            return map(table.rows_of, chain([first], chunks))
    if count_requests(first, log_format):
        return chain([first], chunks)
    raise NotALog(diagnosis.why_unreadable(lines, table))


def _with_date_order(table: Table, chunk: Chunk, lines: list[str]) -> Table:
    """Whether 01/02 is in January shows only in days past the twelfth."""

    def requests(candidate: Table) -> int:
        return count_requests(replace(chunk, header=candidate.header))

    plain = requests(table)
    if plain >= 0.99 * chunk.lines:
        return table
    day_first = replace(table, date_order=DateOrder.DAY_FIRST)
    month_first = replace(table, date_order=DateOrder.MONTH_FIRST)
    by_day, by_month = requests(day_first), requests(month_first)
    if max(by_day, by_month) <= plain:
        return table
    if by_day == by_month:
        raise NotALog(
            f"{diagnosis.first_time(table, lines)}, which could begin with the day or the month. "
            "Write dates as 2026-03-01."
        )
    return day_first if by_day > by_month else month_first
