"""A small college site whose visitors' ways are known."""

from dataclasses import replace

import numpy as np

from profiling.core.durations import DAY_SECONDS
from profiling.core.profiles import JOURNEY, Profile
from profiling.core.sessions.table import Sessions
from profiling.core.synthetic.planted import midnight
from tests.support.runs import FIRST

WAYS = {
    "/ /courses /fees /apply": 40,
    "/ /jobs /jobs/benefits": 25,
    "/ /news /café": 15,
    "/ /login /news": 8,
}


def sessions_of(ways, days=6):
    """So many sessions of each string of URLs, mixed, each by a visitor of its own."""
    visits = [way.split() for way, count in ways.items() for _ in range(count)]
    order = np.random.default_rng(0).permutation(len(visits))
    starts = midnight(FIRST) + np.linspace(0, days * DAY_SECONDS - 3600, len(visits)).astype(
        np.int64
    )
    return replace(Sessions.from_lists(visits[i] for i in order), starts=starts)


def profile_of(number, urls, sessions=50):
    return Profile(
        number, None, 1, JOURNEY, f"P{number}", sessions, 0, 0, 0.1, urls, prototypes=[list(urls)]
    )


def urls_of(recommendations):
    return [each.url for each in recommendations]
