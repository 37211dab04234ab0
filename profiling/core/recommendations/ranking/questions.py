"""Sessions so far, as the kernels take them."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Ints, Longs
from profiling.core.recommendations.counting.trails import END, lay_trails
from profiling.core.sessions.table import Sessions

_LAST_STEP = 100


class Questions(NamedTuple):
    """Question i is `pages[starts[i]:ends[i]]`, in click order."""

    pages: Ints
    starts: Longs
    ends: Longs

    @classmethod
    def of(cls, visits: Sequence[Sequence[int]]) -> Questions:
        bounds = np.array([0, *accumulate(map(len, visits))])
        return cls(np.array([*chain(*visits)], np.int32), bounds[:-1], bounds[1:])


class Steps(NamedTuple):
    """Moments at which a session went on to a page that it had not opened yet."""

    questions: Questions
    wanted: Ints  # the page that it went on to
    session: Ints


def sample_steps(sessions: Sessions, limit: int) -> Steps:
    """All steps, or a sample that favours early ones, so that long sessions do not fill it."""
    trails = lay_trails(sessions)
    places = np.arange(len(trails.pages))
    starts = np.maximum.accumulate(np.where(trails.pages == END, places, 0)) + 1
    depths = places - starts
    at = np.flatnonzero(trails.steps & (depths <= _LAST_STEP))
    # The lowest lots are a sample without replacement, in which a step weighs 1 / its depth.
    lots = np.random.default_rng(0).exponential(size=len(at)) * depths[at]
    at = np.sort(at[np.argsort(lots)[:limit]])
    return Steps(Questions(trails.pages, starts[at], at), trails.pages[at], trails.session[at])
