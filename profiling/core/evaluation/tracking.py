"""Section 3.3 of the TECNO-STREAMS paper, with a mined tree's leaves as the true trends."""

import math
from collections.abc import Iterable
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from profiling.core.errors import InputError
from profiling.core.evaluation.tracking_scores import (
    ACTIVE,
    Scores,
    precision_and_coverage,
    score_tracking,
    sessions_between,
    snapshots,
)
from profiling.core.profiles import Tree, main_pages
from profiling.core.progress import Progress, quiet
from profiling.core.sessions.table import Sessions
from profiling.core.streams.settings import LEAST_MEMORY, ORDERS, SIMILARITIES, TrackerSettings
from profiling.core.streams.tracker import Tracker

MOST_TRENDS = 30
SNAPSHOTS = 150
MEMORIES = 17  # in the stream, as in the paper: τ = 100 for 1,704 sessions
TYPICAL = 0.6  # the robust weight from which the paper's figure 1 shows a session
OVERLAP = 0.5  # the precision and coverage from which a profile stands for a trend

Grid = list[list[int]]  # a row for each trend and a column for each snapshot


class Hits(TypedDict):
    """The best value of one measure, in whole percent."""

    any: Grid  # of any profile, as in the paper
    own: Grid  # of the profiles that are nearer to no other trend


class Trial(TypedDict):
    """One pass over the sessions."""

    precision: Hits
    coverage: Hits
    scores: Scores


class Scenario(TypedDict):
    arrivals: Grid  # typical sessions since the last snapshot
    active: Grid  # 1 where the trend has sessions enough to need a profile
    trials: dict[str, Trial]  # by similarity


class TrackingEvaluation(TypedDict):
    sessions: int
    memory: int
    trends: list[int]  # the leaves' ids
    positions: list[int]
    scenarios: dict[str, Scenario]  # by order


def evaluate_tracker(
    tree: Tree, sessions: Sessions, progress: Progress = quiet, memory: int | None = None
) -> TrackingEvaluation:
    """`memory` is τ, in sessions. By default it is the paper's part of the stream."""
    leaves = sorted(tree.specific_leaves, key=lambda leaf: -leaf.sessions)[:MOST_TRENDS]
    if not leaves or not len(sessions):
        raise InputError("The run has no profiles or no sessions to compare the tracker with.")
    assignment = tree.assign(sessions)
    labels = np.full(len(sessions), -1, np.int32)
    for trend, leaf in enumerate(leaves):
        labels[assignment.profiles == leaf.id] = trend
    trends = [main_pages(leaf.urls) for leaf in leaves]
    memory = memory or max(len(sessions) // MEMORIES, LEAST_MEMORY)
    every = math.ceil(len(sessions) / SNAPSHOTS)
    ends = np.arange(every, len(sessions) + 1, every)

    scenarios = {}
    for number, (order, label) in enumerate(ORDERS.items()):
        progress(f"{label} order", number / len(ORDERS))
        rows = presentation(labels, order)
        stream, shown = sessions.take(rows), labels[rows]
        typical = np.where(assignment.weights[rows] > TYPICAL, shown, -1)
        active = sessions_between(shown, len(trends), ends - memory, ends) >= ACTIVE
        scenarios[order] = Scenario(
            arrivals=sessions_between(typical, len(trends), ends - every, ends).tolist(),
            active=active.astype(int).tolist(),
            trials={
                name: _trial(stream, shown, trends, memory, every, name) for name in SIMILARITIES
            },
        )
    return TrackingEvaluation(
        sessions=len(sessions),
        memory=memory,
        trends=[leaf.id for leaf in leaves],
        positions=ends.tolist(),
        scenarios=scenarios,
    )


def presentation(labels: NDArray[np.int32], order: str) -> NDArray[np.int64]:
    """The sessions' numbers as presented. Those of no trend keep their places, as noise."""
    rows = np.arange(len(labels))
    if order != "natural":
        members = rows[labels >= 0]
        keys = labels[members] if order == "forward" else -labels[members]
        rows[members] = members[np.argsort(keys, kind="stable")]
    return rows


def _trial(
    stream: Sessions,
    labels: NDArray[np.int32],
    trends: list[list[str]],
    memory: int,
    every: int,
    similarity: str,
) -> Trial:
    tracker = Tracker(TrackerSettings(memory=memory, similarity=similarity))
    taken = list(snapshots(tracker, stream, every))
    measured = [precision_and_coverage(each.profiles.values(), trends) for each in taken]
    matches = [np.minimum(*pair) for pair in measured]
    owned = [match == match.max(axis=0) for match in matches]
    precision, coverage = (
        Hits(any=_best(tables), own=_best(map(np.multiply, tables, owned)))
        for tables in zip(*measured, strict=True)
    )
    scores = score_tracking(taken, labels, trends, memory, OVERLAP)
    return Trial(precision=precision, coverage=coverage, scores=scores)


def _best(tables: Iterable[NDArray[np.float64]]) -> Grid:
    """From a table of trends by profiles for each snapshot."""
    best = np.stack([table.max(axis=1, initial=0) for table in tables], axis=1)
    return np.floor(100 * best + 1e-9).astype(int).tolist()
