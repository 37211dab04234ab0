"""Counting people, so that nobody makes a page public alone."""

import numpy as np

from profiling.core.arrays import Longs
from profiling.core.sessions.table import Sessions

_ADDRESS = 2**32 - 1  # the part of a visitor's hash that the browser does not change
# An address with so many visitors, and so large a share of all, is a proxy's.
_PROXY_VISITORS, _PROXY_SHARE = 20, 0.1


def people_of(sessions: Sessions) -> Longs:
    """A number for each session's person. The browsers at one address are taken for one person."""
    visitors, visitor = np.unique(sessions.visitors, return_inverse=True)
    _, address, sizes = np.unique(visitors & _ADDRESS, return_inverse=True, return_counts=True)
    is_proxy = sizes >= max(_PROXY_VISITORS, _PROXY_SHARE * len(visitors))
    return np.where(is_proxy[address], len(sizes) + np.arange(len(visitors)), address)[visitor]


def people_by_page(sessions: Sessions) -> Longs:
    """How many distinct people opened each page."""
    width = len(sessions.urls)
    # Sorting and comparing is several times as fast as np.unique.
    pairs = np.sort(np.repeat(people_of(sessions), sessions.lengths) * width + sessions.pages)
    distinct = pairs[np.diff(pairs, prepend=-1) != 0]
    return np.bincount(distinct % max(width, 1), minlength=width)
