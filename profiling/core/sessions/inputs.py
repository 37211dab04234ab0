"""The logs that a command line names."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO, TypeVar

from profiling.core.logs.files import LogFile, NotALog
from profiling.core.sessions.receipt import printable

T = TypeVar("T")


def each_stream(
    paths: Sequence[str | Path], read: Callable[[str, BinaryIO], Iterable[T]], skipped: list[str]
) -> Iterator[T]:
    """What `read` finds in each file, given its name and its bytes. `-` is standard input.

    `access.log*` often takes in an empty file, so one that is no log is only noted in `skipped`,
    unless none is a log.
    """
    refusals = []
    for path in paths:
        is_input = path == "-"
        with nullcontext(sys.stdin.buffer) if is_input else Path(path).open("rb") as stream:
            try:
                yield from read("standard input" if is_input else Path(path).name, stream)
            except NotALog as refusal:
                refusals.append(refusal)
                skipped.append(printable(f"Left out {refusal}"))
    if refusals and len(refusals) == len(paths):
        raise refusals[0]


def note_of(file: LogFile) -> str:
    return printable(f"{file.name}: {file.note}")
