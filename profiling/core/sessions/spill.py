"""Setting results aside until they can be stored, so that they do not fill the memory."""

import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import is_dataclass
from tempfile import TemporaryFile
from typing import IO, Any, TypeVar

import polars as pl

from profiling.core.frames import pack

T = TypeVar("T")
MEMORY_BYTES = 64 * 2**20


class SpillFile:
    """What does not fit in memory goes to a file with no name, so a kill leaves nothing behind."""

    def __init__(self, file: IO[bytes], room: float) -> None:
        self._file, self._room = file, room

    def put(self, value: T) -> Callable[[], T]:
        """Returns a function that gives the value back, in any thread.

        Bytes and frames can leave memory, also as the fields of a dataclass.
        """
        if is_dataclass(value):
            return self._put_fields(value)
        if isinstance(value, pl.DataFrame) and not self._fits(value.estimated_size()):
            return self._write_frame(value)
        if isinstance(value, bytes) and not self._fits(len(value)):
            return self._write(value)
        return lambda: value

    def _fits(self, size: float) -> bool:
        self._room -= int(size)
        return self._room >= 0

    def _put_fields(self, value: Any) -> Callable[[], Any]:
        kind, fields = type(value), {name: self.put(each) for name, each in vars(value).items()}
        return lambda: kind(**{name: fetch() for name, fetch in fields.items()})

    def _write_frame(self, frame: pl.DataFrame) -> Callable[[], Any]:
        fetch = self._write(pack(frame))
        return lambda: pl.read_ipc_stream(fetch())

    def _write(self, data: bytes) -> Callable[[], Any]:
        start, size = self._file.tell(), self._file.write(data)
        self._file.flush()
        return lambda: os.pread(self._file.fileno(), size, start)


@contextmanager
def open_spill_file(in_memory: bool = False) -> Iterator[SpillFile]:
    with TemporaryFile() as file:
        yield SpillFile(file, math.inf if in_memory else MEMORY_BYTES)
