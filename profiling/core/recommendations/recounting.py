"""Profiles as they would look without the sessions that are to be predicted."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from profiling.core.profiles import Profile, main_pages
from profiling.core.recommendations.counting.groups import NEAR
from profiling.core.recommendations.counting.rows import commonest_pairs
from profiling.core.recommendations.counting.trails import lay_trails
from profiling.core.sessions.table import Sessions
from profiling.core.similarity.nearest import nearest_prototypes

_PAGES_KEPT = 50
_SESSIONS_READ = 100_000


def recounted(profiles: Sequence[Profile], sessions: Sessions) -> list[Profile]:
    """The same profiles, with URL weights from these sessions alone.

    Weights that had counted the sessions to be predicted would look better than they are.
    """
    if not profiles:
        return []
    sessions = sessions.take(slice(-_SESSIONS_READ, None))
    prototypes = [main_pages(profile.urls) for profile in profiles]
    nearest, _ = nearest_prototypes(sessions, prototypes, "cosine", NEAR)
    sizes = np.bincount(nearest[nearest >= 0], minlength=len(profiles))
    trails = lay_trails(sessions.take(nearest >= 0))
    groups = nearest[nearest >= 0][trails.session[trails.new]]
    counted = commonest_pairs(groups, trails.pages[trails.new], len(profiles), _PAGES_KEPT)
    urls = [sessions.urls[page] for page in counted.columns.tolist()]
    shares = (counted.values / np.repeat(sizes, np.diff(counted.bounds))).tolist()
    return [
        replace(profile, urls=dict(zip(urls[start:end], shares[start:end], strict=True)))
        for profile, (start, end) in zip(profiles, pairwise(counted.bounds), strict=True)
    ]
