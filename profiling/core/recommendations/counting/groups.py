"""A run's and the tracker's profiles, laid out for the kernels."""

from collections.abc import Mapping, Sequence
from math import hypot
from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Flags, Ints, Singles
from profiling.core.profiles import JOURNEY, Profile
from profiling.core.recommendations.counting.rows import Rows, lay_rows
from profiling.core.recommendations.loops import kernel

NEAR = 0.4
"""A session belongs to a profile from this cosine on."""


class Groups(NamedTuple):
    """The share of each profile's sessions that opened each page."""

    tracked: Flags  # by profile: the tracker's, not the run's
    offers: Rows  # by profile, for its public pages; a landing has no other page to offer
    by_page: Rows  # scaled so that each profile has length 1


def lay_groups(
    mined: Sequence[Profile], tracked: Sequence[Profile], index: Mapping[str, int], public: Flags
) -> Groups:
    profiles = [*mined, *tracked]
    cells = [
        (group, index[url], share)
        for group, profile in enumerate(profiles)
        for url, share in profile.urls.items()
        if url in index and share > 0
    ]
    groups, pages, shares = np.array(cells).reshape(-1, 3).T
    groups, pages = groups.astype(np.int32), pages.astype(np.int32)
    lengths = np.array([hypot(*profile.urls.values()) for profile in profiles])
    is_journey = np.array([profile.kind == JOURNEY for profile in profiles], np.bool_)
    offered = is_journey[groups] & public[pages]
    return Groups(
        np.arange(len(profiles)) >= len(mined),
        lay_rows(groups[offered], pages[offered], shares[offered], len(profiles)),
        lay_rows(pages, groups, shares / lengths[groups], len(index)),
    )


@kernel
def find_cosines(by_page: Rows, pages: Ints, out: Singles) -> None:
    """Between a set of pages and each profile's URL weights."""
    for group in range(len(out)):
        out[group] = 0
    for page in pages:
        for cell in range(by_page.bounds[page], by_page.bounds[page + 1]):
            out[by_page.columns[cell]] += by_page.values[cell] / np.sqrt(len(pages))
