"""A stream of bytes that can be looked into before it is read."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import IO

from profiling.core.logs.limits import MB

Entry = tuple[str, Iterator[bytes]]
"""A name in an archive, and its content. What is not a file has a name that ends in a slash."""


def blocks_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, MB), b"")


class Source:
    """A small read copies only what it takes, so an archive of tiny members costs no more."""

    def __init__(self, blocks: Iterable[bytes], file: IO[bytes] | None = None) -> None:
        self.file = file  # the same bytes, if they are a file that can seek
        self._blocks = filter(None, blocks)
        self._held: list[memoryview] = []  # the next is last

    def __iter__(self) -> Iterator[bytes]:
        return iter(self.next_block, b"")

    def next_block(self, most: int = sys.maxsize) -> bytes:
        """Empty only at the end."""
        block = self._held.pop() if self._held else next(self._blocks, b"")
        if len(block) > most:
            self._held.append(memoryview(block)[most:])
        return bytes(block[:most])

    def put_back(self, block: bytes) -> None:
        if block:
            self._held.append(memoryview(block))

    def exactly(self, size: int) -> Iterator[bytes]:
        """The next `size` bytes, or as many as there are and then EOFError."""
        while size > 0:
            if not (block := self.next_block(size)):
                raise EOFError
            yield block
            size -= len(block)

    def read(self, size: int) -> bytes:
        """The next `size` bytes, or as many as there are."""
        blocks: list[bytes] = []
        with suppress(EOFError):
            blocks.extend(self.exactly(size))
        return b"".join(blocks)

    def drain(self) -> None:
        for _ in self:
            pass

    def peek(self, size: int) -> bytes:
        head = self.read(size)
        self.put_back(head)
        return head
