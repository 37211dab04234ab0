"""Cutting a log into pieces of whole lines, each of which can be read by itself."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from profiling.core.errors import InputError
from profiling.core.logs.limits import MAX_FORMAT_LENGTH, MAX_UNBROKEN_BYTES, MB

CHUNK_BYTES = 8 * MB
LINE_FEED, RETURN = b"\n\r"
NULS = re.compile(b"\0\0+")
FIELDS = re.compile(rb"#fields:[^\r\n]{0,%d}" % MAX_FORMAT_LENGTH, re.IGNORECASE)


@dataclass(frozen=True)
class Chunk:
    data: bytes
    """Lines that end in a line feed. Only the last of a file may lack it."""
    first_line: int = 1
    header: str = ""
    """The `#Fields` line in force at its start, or the description of a table."""

    @cached_property
    def lines(self) -> int:
        line_feeds = sum(np.count_nonzero(piece == LINE_FEED) for piece in _pieces(self.data))
        return int(line_feeds) + (self.data[-1:] not in (b"", b"\n"))

    def next_header(self) -> str:
        """The header in force at its end."""
        at = len(self.data)
        while (at := self.data.rfind(b"#", 0, at)) >= 0:
            if self.data[at - 1 : at] in (b"", b"\n") and (header := FIELDS.match(self.data, at)):
                return header[0].decode(errors="replace")
        return self.header


def _pieces(data: bytes, overlap: int = 0) -> Iterator[np.ndarray]:
    """Views that fit the processor's cache, where numpy is much faster than `bytes` methods."""
    array, size = np.frombuffer(data, np.uint8), MB // 4
    return (array[start : start + size + overlap] for start in range(0, len(array), size))


def _has_lone_return(data: bytes) -> bool:
    return b"\r" in data and (
        data.endswith(b"\r")
        or any(((p[:-1] == RETURN) & (p[1:] != LINE_FEED)).any() for p in _pieces(data, overlap=1))
    )


def cut_chunks(
    blocks: Iterable[bytes], cut_off: Callable[[], bool] = lambda: False, size: int = CHUNK_BYTES
) -> Iterator[Chunk]:
    """If the blocks were `cut_off`, what follows the last line end is no line."""
    first_line, header = 1, ""
    for data in _whole_lines(blocks, cut_off, size):
        chunk = Chunk(tidy(data), first_line, header)
        yield chunk
        first_line, header = first_line + chunk.lines, chunk.next_header()


def tidy(data: bytes) -> bytes:
    """Lines that end in a line feed, without what editors, crashes and rotation leave."""
    if _has_lone_return(data):
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if BOM_UTF8[:1] in data:  # anywhere, since files get joined
        data = data.replace(BOM_UTF8, b"")
    if b"\0" in data:  # they fill a truncated file's start, or end a line that a crash cut short
        data = NULS.sub(b"\0", data).lstrip(b"\0").replace(b"\n\0", b"\n")
        data = data.replace(b"\0\n", b"\n").replace(b"\0", b"\n")
    return data


def _whole_lines(
    blocks: Iterable[bytes], cut_off: Callable[[], bool], size: int
) -> Iterator[bytes]:
    held: list[bytes] = []
    length = unbroken = 0
    for block in blocks:
        if b"\0" in block:
            block = NULS.sub(b"\0", block)
        # A carriage return at the very end may be half of a line end.
        end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
        unbroken = len(block) - end + (0 if end else unbroken)
        if unbroken > MAX_UNBROKEN_BYTES:
            raise InputError(f"It has a line of more than {MAX_UNBROKEN_BYTES // MB} MB.")
        length += len(block)
        if end and length >= size:
            yield b"".join([*held, block[:end]])  # joining only bytes, not views, frees the GIL
            held, length = [block[end:]], unbroken
        else:
            held.append(block)
    rest = b"".join(held)
    if cut_off():
        rest = rest[: max(rest.rfind(b"\n"), rest.rfind(b"\r")) + 1]
    if rest.strip(b"\0"):
        yield rest
