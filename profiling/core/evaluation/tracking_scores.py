"""How well any stream miner's profiles follow known trends."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from profiling.core.profiles import main_pages
from profiling.core.sessions.table import Sessions
from profiling.core.streams.tracker import Tracker

ACTIVE = 8  # sessions within one memory, for a trend to need a profile
FORGOTTEN = 3  # memories without a session, for a trend to have none


class Snapshot(NamedTuple):
    position: int  # sessions learned
    profiles: dict[int, list[str]]  # main pages by id


class Scores(TypedDict):
    """None where there was nothing to measure."""

    recall: float | None  # active trends that have a profile
    precision: float | None  # profiles that stand, one each, for a trend not yet to be forgotten
    stale: float | None  # trends to be forgotten that still have a profile
    steadiness: float | None  # a trend's snapshots under its commonest id
    delay: float | None  # a trend's sessions before it has a profile: the median of those found


def snapshots(tracker: Tracker, sessions: Sessions, every: int) -> Iterator[Snapshot]:
    for position in tracker.learn_in_steps(sessions, every):
        yield Snapshot(position, {p.id: main_pages(p.urls) for p in tracker.profiles(named=False)})


def precision_and_coverage(
    profiles: Collection[list[str]], trends: Sequence[Collection[str]]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Eq. 14 and 15, with a row for each trend and a column for each profile."""
    shared = np.array(
        [[len(trend.intersection(p)) for p in profiles] for trend in map(set, trends)]
    )
    return shared / [max(len(p), 1) for p in profiles], shared / [[len(t)] for t in trends]


def sessions_between(
    labels: NDArray[np.int32], trends: int, starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Each trend's sessions in each stretch of the stream. A label below 0 is no trend."""
    places = (np.flatnonzero(labels == trend) for trend in range(trends))
    return np.array([np.searchsorted(at, ends) - np.searchsorted(at, starts) for at in places])


def score_tracking(
    taken: Sequence[Snapshot],
    labels: NDArray[np.int32],
    trends: Sequence[Collection[str]],
    memory: int,
    overlap: float,
) -> Scores:
    """A profile stands for a trend when its precision and its coverage both reach `overlap`."""
    ends = np.array([snapshot.position for snapshot in taken])
    so_far, recent, lately = (
        sessions_between(labels, len(trends), starts, ends)
        for starts in (0 * ends, ends - FORGOTTEN * memory, ends - memory)
    )
    found = np.zeros(so_far.shape, bool)
    ids: dict[int, Counter[int]] = defaultdict(Counter)
    for column, snapshot in enumerate(taken):
        for trend, number in _stand_ins(snapshot, trends, overlap).items():
            found[trend, column] = True
            ids[trend][number] += 1
    active, gone = lately >= ACTIVE, (recent == 0) & (so_far > 0)
    delays = [
        seen[hit][0] for seen, hit in zip(so_far, found & (so_far > 0), strict=True) if hit.any()
    ]
    return Scores(
        recall=_share((found & active).sum(), active.sum()),
        precision=_share((found & (recent > 0)).sum(), sum(len(s.profiles) for s in taken)),
        stale=_share((found & gone).sum(), gone.sum()),
        steadiness=_share(sum(max(held.values()) for held in ids.values()), found.sum()),
        delay=float(np.median(delays)) if delays else None,
    )


def _stand_ins(
    snapshot: Snapshot, trends: Sequence[Collection[str]], overlap: float
) -> dict[int, int]:
    """A profile's id for each trend that has one; no profile stands for two."""
    matches = np.minimum(*precision_and_coverage(snapshot.profiles.values(), trends))
    numbers = list(snapshot.profiles)
    chosen: dict[int, int] = {}
    pairs = np.argwhere(matches >= overlap).tolist()
    for trend, column in sorted(pairs, key=lambda pair: -matches[pair[0], pair[1]]):
        if trend not in chosen and numbers[column] not in chosen.values():
            chosen[trend] = numbers[column]
    return chosen


def _share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
