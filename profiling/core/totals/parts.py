"""Cutting a shelf's rows into the parts that are stored."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from profiling.core.totals.shelves import Columns, Shelf
from profiling.core.totals.sums import add_up, add_up_sorted, order_by

PAGE_SHARDS = 32
PROFILE_SHARDS = 32  # roughly


class Part(NamedTuple):
    """One shard of a shelf: day by day, and summed over the days if they are several."""

    shelf: str
    shard: int
    daily: bytes
    whole: bytes = b""


class Shards:
    """Which shard a page or a profile is in.

    `leaves` has the sessions of a run's leaves, in reading order. Small neighbours share a shard,
    so that a parent's rows are in few parts. Shard 0 is for the sessions without a profile.

    >>> Shards({7: 1, 3: 1, 9: 500, 4: 1}).of("profile", np.array([0, 7, 3, 9, 4])).tolist()
    [0, 1, 1, 2, 3]
    """

    def __init__(self, leaves: Mapping[int, int]) -> None:
        self._by_profile = np.zeros(max(leaves, default=0) + 1, np.int32)
        most, shard, held = sum(leaves.values()) / PROFILE_SHARDS, 0, 0
        for leaf, sessions in leaves.items():
            if not shard or held + sessions > most:
                shard, held = shard + 1, 0
            self._by_profile[leaf] = shard
            held += sessions

    def of(self, sharded_by: str | None, keys: NDArray[Any]) -> NDArray[Any]:
        if sharded_by == "profile":
            return self._by_profile.take(keys, mode="clip")  # a run may be deleted while it is read
        return keys % PAGE_SHARDS if sharded_by else np.zeros_like(keys)


def totals_parts(shelf: Shelf, rows: Columns, shards: Shards) -> Iterator[Part]:
    """The rows added up, for each day and for all of them."""
    keys = ("shard", *shelf.keys)
    sharded = rows | {"shard": shards.of(shelf.sharded_by, rows[shelf.keys[0]])}
    days = add_up(sharded, (*keys, "day"), shelf.counts)
    whole = {}
    if np.ptp(days["day"]):
        whole = _packed(shelf, add_up_sorted(days, keys, shelf.counts), daily=False)
    for shard, daily in _packed(shelf, days, daily=True).items():
        yield Part(shelf.name, shard, daily, whole.get(shard, b""))


def list_parts(shelf: Shelf, rows: Columns, shards: Shards) -> Iterator[Part]:
    """The rows as they are, and within each shard in their order."""
    rows = rows | {"shard": shards.of(shelf.sharded_by, rows[shelf.keys[0]])}
    order = order_by([rows["shard"]])
    rows = {name: rows[name].take(order) for name in ("shard", *shelf.columns(daily=True))}
    return (Part(shelf.name, *pair) for pair in _packed(shelf, rows, daily=True).items())


def _packed(shelf: Shelf, rows: Columns, daily: bool) -> dict[int, bytes]:
    """By shard, for rows that are in order of shard."""
    shards = np.flatnonzero(np.bincount(rows["shard"]))
    pieces = np.split(shelf.table(rows, daily), rows["shard"].searchsorted(shards[1:]), axis=1)
    return dict(zip(shards.tolist(), map(shelf.pack, pieces), strict=True))
