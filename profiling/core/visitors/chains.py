"""Linking each request to its parent: the one that fetched the URL which it names as referrer."""

from typing import NamedTuple

import numpy as np

from profiling.core.compiled import kernel
from profiling.core.groups import group_by

NO_URL, NO_ROW = 0, -1
URL = np.dtype([("path", np.int64), ("query", np.int64)])
"""Hashes. A `path` of `NO_URL` links nothing."""
MOST_TRIED = 8
LATE_MS = 2000  # a server that logs requests as they end may log a page after its assets


class Chains(NamedTuple):
    parent: np.ndarray
    earlier: np.ndarray  # the same visitor's previous request for the same path


def link(visitor: np.ndarray, times: np.ndarray, urls: np.ndarray, referrers: np.ndarray) -> Chains:
    """Rows are in time order. The latest request for the very URL wins, else for its path."""
    asked, naming = (np.flatnonzero(each["path"] != NO_URL) for each in (urls, referrers))
    paths = np.concatenate([urls["path"][asked], referrers["path"][naming]])
    slots, firsts = group_by(paths, np.concatenate([visitor[asked], visitor[naming]]))
    own, named, parent, earlier = np.full((4, len(times)), NO_ROW, np.int32)
    own[asked], named[naming] = slots[: len(asked)], slots[len(asked) :]
    # Rows of `asked` come first, so a slot that has any begins with its earliest.
    first = np.append(asked, NO_ROW).take(firsts, mode="clip")
    latest = np.full(len(firsts), NO_ROW, np.int32)
    _link(times, urls, referrers, own, named, first, latest, parent, earlier)
    return Chains(parent, earlier)


@kernel
def _link(
    times: np.ndarray,
    urls: np.ndarray,
    referrers: np.ndarray,
    own: np.ndarray,
    named: np.ndarray,
    first: np.ndarray,
    latest: np.ndarray,
    parent: np.ndarray,
    earlier: np.ndarray,
) -> None:
    ahead = 0
    for row in range(len(times)):
        while ahead < len(times) and times[ahead] <= times[row]:  # ties are in no telling order
            if own[ahead] != NO_ROW:
                earlier[ahead], latest[own[ahead]] = latest[own[ahead]], ahead
            ahead += 1
        if named[row] == NO_ROW:
            continue
        other = latest[named[row]]
        if other == NO_ROW and own[row] == NO_ROW:
            other = first[named[row]]
            if other != NO_ROW and times[other] - times[row] <= LATE_MS:
                parent[row] = other
            continue
        for _ in range(MOST_TRIED):
            if other == NO_ROW:
                break
            is_exact = urls[other].query == referrers[row].query
            if other != row and (is_exact or parent[row] == NO_ROW):
                parent[row] = other
                if is_exact:
                    break
            other = earlier[other]
