"""The files in a tar."""

import tarfile
from collections.abc import Iterator

from profiling.core.logs.packing.source import Entry, Source

MAGIC_PLACE = 257


def is_tar(source: Source) -> bool:
    magic = (tarfile.POSIX_MAGIC, tarfile.GNU_MAGIC)
    return source.peek(tarfile.BLOCKSIZE).startswith(magic, MAGIC_PLACE)


def tar_entries(source: Source) -> Iterator[Entry]:
    while (header := b"".join(source.exactly(tarfile.BLOCKSIZE))).strip(b"\0"):
        entry = tarfile.TarInfo.frombuf(header, "utf-8", "replace")
        content = Source(source.exactly(entry.size))
        if entry.type == tarfile.XHDTYPE:  # more about the next entry
            content.drain()
        else:
            yield entry.name if entry.isfile() else f"{entry.name}/", iter(content)
        source.read(-entry.size % tarfile.BLOCKSIZE)
    source.drain()  # to the checksum of the compression around it
