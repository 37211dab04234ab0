"""Each session's nearest prototype."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Floats, Ints
from profiling.core.compiled import kernel
from profiling.core.sessions.table import Sessions
from profiling.core.similarity.index import Index, Reach

NO_REACH = Reach(np.empty(0, np.int32), np.empty(0))


class Groups(NamedTuple):
    """A session is compared only with the prototypes of its own group."""

    sessions: Ints
    prototypes: Sequence[int]


class Partition:
    """Sessions shared out among prototypes, given by their reaches. A tie goes to the first."""

    def __init__(self, sessions: int, reaches: Iterable[Reach]) -> None:
        self.nearest: Ints = np.full(sessions, -1, np.int32)  # a prototype's place, or -1 for none
        self.scores: Floats = np.zeros(sessions)
        self.second_scores: Floats = np.zeros(sessions)  # with the next nearest
        self._prototypes = 0
        for reach in reaches:
            _claim(self._prototypes, *reach, self.nearest, self.scores, self.second_scores)
            self._prototypes += 1

    @cached_property
    def members(self) -> list[Ints]:
        """The sessions of each prototype."""
        # numpy sorts 16-bit numbers by radix, in linear time.
        order = np.argsort(self.nearest.astype(np.int16), kind="stable").astype(np.int32)
        ends = np.bincount(self.nearest + 1, minlength=self._prototypes + 1).cumsum().tolist()
        return [order[start:end] for start, end in pairwise(ends)]

    def totals(self, values: Floats) -> Floats:
        """For each prototype, the sum of its sessions' values."""
        return np.bincount(self.nearest + 1, values, self._prototypes + 1)[1:].astype(np.float64)


def nearest_prototypes(
    sessions: Sessions, prototypes: Sequence[Sequence[str]], similarity: str, least: float = 0.0
) -> tuple[Ints, Floats]:
    """For each session the first of its nearest prototypes, and their similarity.

    Where that is 0, or under `least`, they are -1 and 0.

    >>> sessions = Sessions.from_lists([["/a", "/b"], ["/c"]])
    >>> [each.tolist() for each in nearest_prototypes(sessions, [["/a", "/z"]], "cosine")]
    [[0, -1], [0.5, 0.0]]
    """
    _, partition = share_out(sessions, prototypes, similarity, least)
    return partition.nearest, partition.scores


def share_out(
    sessions: Sessions,
    prototypes: Sequence[Sequence[str]],
    similarity: str,
    least: float,
    groups: Groups | None = None,
) -> tuple[Index, Partition]:
    """Partition any sessions by similarity. The index's URLs are theirs, then the prototypes'.

    A prototype without pages takes the sessions of its group that no other does.
    """
    wanted = {url for prototype in prototypes for url in prototype}
    numbers = {url: page for page, url in enumerate(sessions.urls) if url in wanted}
    missing = sorted(wanted - numbers.keys())
    numbers |= {url: page for page, url in enumerate(missing, len(sessions.urls))}
    index = Index.of(replace(sessions, urls=[*sessions.urls, *missing]), similarity)
    rows = (np.array([numbers[url] for url in prototype], np.int32) for prototype in prototypes)
    reaches = (index.neighbours(row, least) if len(row) else NO_REACH for row in rows)
    if groups is None:
        return index, Partition(len(sessions), reaches)
    pairs = zip(reaches, groups.prototypes, strict=True)
    partition = Partition(len(sessions), (each.within(groups.sessions, g) for each, g in pairs))
    for place, group in enumerate(groups.prototypes):
        if not prototypes[place]:
            partition.nearest[(partition.nearest < 0) & (groups.sessions == group)] = place
    return index, partition


@kernel
def _claim(
    prototype: int, sessions: Ints, scores: Floats, nearest: Ints, best: Floats, second: Floats
) -> None:
    for place in range(len(sessions)):
        session, score = sessions[place], scores[place]
        nearest[session] = prototype if score > best[session] else nearest[session]
        second[session] = max(second[session], min(score, best[session]))
        best[session] = max(score, best[session])
