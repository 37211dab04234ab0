"""The new lines of a log that is being written and rotated.

A file is known by its first lines, not by its name or inode. So it is found again after it is
renamed, copied or compressed, even by a process that was not running at the time.
"""

import bz2
import gzip
import hashlib
import lzma
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Any

from profiling.core.errors import InputError
from profiling.core.logs.chunks import Chunk, tidy
from profiling.core.logs.formats.dating import UNDATED, date_line_after
from profiling.core.logs.formats.tables import find_table
from profiling.core.logs.limits import MAX_UNBROKEN_BYTES, MB
from profiling.core.zstd import zstd

HEAD_BYTES = 4096
OPENERS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": zstd.open,
}


@dataclass(frozen=True)
class Position:
    """How far one file has been read. A digest stands for its first lines: they hold addresses."""

    start: int = 0
    offset: int = 0
    head: str = ""
    header: str = ""
    """The line that names the columns from here on, if any."""
    date_line: str = ""
    """The day and hour that have been reached, if those columns hold no date."""

    def head_of(self, file: IO[bytes]) -> str:
        file.seek(self.start)
        return hashlib.sha256(file.read(min(self.offset - self.start, HEAD_BYTES))).hexdigest()

    def is_within(self, file: IO[bytes]) -> bool:
        file.seek(self.offset - 1)
        return file.read(1) == b"\n"


def rotated_files(path: Path, since: float) -> list[Path]:
    """What the log has been rotated to and has changed since a Unix time, oldest first."""
    name, stem, suffix = map(re.escape, (path.name, path.stem, path.suffix))
    numbered, dated = rf"{name}[-._]\d[-_.\d]*", rf"{stem}[-._]\d{{4}}-?\d\d-?\d\d[-.\w]*{suffix}"
    pattern = re.compile(rf"({numbered}|{dated})({'|'.join(map(re.escape, OPENERS))})?")
    times = {f: f.stat().st_mtime for f in path.parent.iterdir() if pattern.fullmatch(f.name)}
    return sorted((file for file in times if times[file] >= since), key=times.__getitem__)


def open_log(path: Path) -> IO[bytes]:
    return OPENERS.get(path.suffix, open)(path, "rb")


def find_position(file: IO[bytes], known: Sequence[Position], is_live: bool) -> Position:
    """The known position in this file, or else its beginning.

    A rotated copy may be shorter than what was read. If the live file is, it was written anew.
    """
    for position in known:
        if position.head_of(file) == position.head and (not is_live or position.is_within(file)):
            return position
    start = file.seek(0)
    # A server that does not append goes on at its old offset after truncation, behind NULs.
    while (block := file.read(MB)) and not block.lstrip(b"\0"):
        start += len(block)
    start += len(block) - len(block.lstrip(b"\0"))
    return Position(start, start)


def next_lines(file: IO[bytes], position: Position) -> Iterator[tuple[bytes, Position]]:
    """Batches of whole lines, each under its header and with the position after it."""
    while True:
        file.seek(position.offset)
        block = file.read(MAX_UNBROKEN_BYTES)
        lines = block[: block.rfind(b"\n") + 1]
        if not lines and len(block) == MAX_UNBROKEN_BYTES:
            raise InputError(f"The log has a line of more than {MAX_UNBROKEN_BYTES // MB} MB.")
        if not lines:
            return
        above = "".join(f"{line}\n" for line in (position.date_line, position.header) if line)
        batch, header = above.encode() + lines, _header_after(position, lines)
        date_line = date_line_after(tidy(batch)) if UNDATED.match(header.encode()) else ""
        after = replace(position, offset=position.offset + len(lines))
        position = replace(after, head=after.head_of(file), header=header, date_line=date_line)
        yield batch, position


def _header_after(position: Position, lines: bytes) -> str:
    header = Chunk(lines, header=position.header).next_header()
    if header or position.offset > position.start:
        return header
    table = find_table(lines[:HEAD_BYTES].decode("utf-8-sig", "replace").splitlines())
    return table.heading if table else ""
