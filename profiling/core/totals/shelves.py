"""What is counted, and the bytes that it is kept as.

Pages and referrers are numbers in the site's vocabulary, where 0 is "none". Days are ordinals.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from profiling.core.zstd import zstd

VERSION = 2
PATH = ("entry", "second", "third", "fourth")  # a session's first stops
WEIGHT_SCALE = 1000
DEVICES = ("desktop", "phone", "tablet", "unknown")

Columns = dict[str, NDArray[Any]]


class Trait(IntEnum):
    REFERRER = 0
    DEVICE = 1  # an index into DEVICES
    HOUR = 2


class Side(IntEnum):
    """How the other end of a move stands to a page."""

    BEFORE = 0
    REFERRER = 1
    AFTER = 2


@dataclass(frozen=True)
class Shelf:
    """One table of totals, cut into shards so that a page reads only the rows it needs."""

    name: str
    keys: tuple[str, ...]
    counts: tuple[str, ...] = ()  # without any, it is a list, and its rows are never added up
    sharded_by: Literal["profile", "page", None] = None  # its first key
    dtype: str = "<i4"

    def columns(self, daily: bool) -> tuple[str, ...]:
        return (("day",) if daily else ()) + self.keys + self.counts

    def table(self, rows: Mapping[str, NDArray[Any]], daily: bool) -> NDArray[Any]:
        """Column after column, which compresses far better than row after row."""
        return np.array([rows[name] for name in self.columns(daily)], self.dtype)

    def pack(self, table: NDArray[Any]) -> bytes:
        return zstd.compress(table.tobytes(), 1)

    def unpack(self, parts: Iterable[bytes | memoryview], daily: bool) -> Columns:
        names, expand = self.columns(daily), zstd.decompress
        tables = [np.frombuffer(expand(part), self.dtype).reshape(len(names), -1) for part in parts]
        columns = np.hstack([np.empty((len(names), 0), self.dtype), *tables])
        return dict(zip(names, columns, strict=True))


PAGE_COUNTS = ("views", "sessions", "entries", "exits")

# For the whole site, where every session has profile 0, and under each run.
TRAFFIC = Shelf(
    "traffic", ("profile",), ("sessions", "views", "core", "singles", "seconds"), dtype="<i8"
)
TRAITS = Shelf("traits", ("profile", "trait", "value"), ("sessions",), "profile")

# For the whole site.
PAGES = Shelf("pages", ("page",), PAGE_COUNTS)
ONE_PAGE = Shelf("one page", ("page",), PAGE_COUNTS, "page")
MOVES = Shelf("moves", ("page", "side", "other"), ("views",), "page")
# All that counting under a run needs: a row for each session, and one for each distinct page of it.
VISITS = Shelf(
    "visits",
    ("visitor", "start", "seconds", "views", "pages", "referrer", "device", "hour", "exit", *PATH),
    dtype="<i8",
)
VISITED = Shelf("visited", ("page",))

# Under each run.
OPENED = Shelf("opened", ("profile", "page"), ("sessions", "entries", "exits"), "profile")
OPENERS = Shelf("openers", ("page", "profile"), ("sessions",), "page")
STEPS = Shelf("steps", ("profile", "step", "page", "next"), ("sessions",), "profile")
MEMBERS = Shelf(
    "members",
    ("profile", "visitor", "start", "weight", "views", "seconds", "entry", "exit"),
    sharded_by="profile",
    dtype="<i8",
)
