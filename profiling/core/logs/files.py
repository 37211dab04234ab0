"""The logs in an upload, as chunks. What is no log is left out, with the reason."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from profiling.core.errors import InputError
from profiling.core.logs.chunks import Chunk
from profiling.core.logs.diagnosis import EMPTY, OFFICE_DOCUMENT, NotALog
from profiling.core.logs.packing.unpacker import Unpacker
from profiling.core.logs.recognition import recognised_chunks

CUT_OFF = "It is cut off. The whole lines before the cut were kept."


@dataclass
class LogFile:
    name: str
    chunks: Iterator[Chunk] = field(default_factory=lambda: iter(()))
    """To be used up before the next file is taken."""
    note: str = ""
    """Once they are: that the file is cut off, or why it was left out."""


def read_logs(stream: IO[bytes], name: str, log_formats: tuple[str, ...] = ()) -> Iterator[LogFile]:
    """Raises NotALog at the end if no file was a log, and InputError for damage or excess."""
    unpacker, any_log, cut_off = Unpacker(), False, False
    refusals: list[tuple[str, str]] = []
    with _naming(name):
        for member, source in unpacker.open(stream, name):
            if member.endswith("/[Content_Types].xml"):
                raise NotALog(OFFICE_DOCUMENT)
            if "/._" in member:  # what macOS adds for each file
                continue
            log = LogFile(member.replace("\0", ""))
            try:
                chunks = recognised_chunks(source, lambda: unpacker.cut_off, log_formats)
                log.chunks, any_log = _noting(log, chunks, unpacker), True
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
    if cut_off and all(why == EMPTY for _, why in refusals):
        return f"{name}: It is cut off before its first whole line."
    if not refusals:
        return f"{name}: It is an empty archive."
    first = ": ".join(refusals[0])
    return first if len(refusals) == 1 else f"{name}: No file in it is an access log. {first}"
