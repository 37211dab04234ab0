"""Counting how people get from one page to another by way of further ones."""

from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Flags, Ints, Longs
from profiling.core.compiled import kernel
from profiling.core.recommendations.counting.trails import END, Trails, Views
from profiling.core.recommendations.loops import inner

LONGEST_DETOUR = 4  # clicks
REACH = 12  # clicks
HARDLY_EVER = 0.1  # direct clicks for each long way
WELL_TRODDEN = 10  # sessions

_SESSIONS, _PEOPLE, _DIRECT, _SAVED, _LAST_VISITOR, _COLUMNS = range(6)


class Detours(NamedTuple):
    """Columns, with a row for each pair of public pages that hardly anybody links by one click."""

    source: Longs
    target: Longs
    sessions: Longs
    people: Longs
    direct: Longs
    saved: Longs
    # Of the source as a whole: the new pages opened straight after it, and those opened later.
    next_views: Longs
    later_views: Longs


class _Met(NamedTuple):
    """The pages reached from one source."""

    counts: Longs  # by page
    pages: Longs  # those that have any


def count_detours(
    trails: Trails, views: Views, visitors: Longs, public: Flags, min_people: int
) -> tuple[Detours, int]:
    """Also says how many pairs are well trodden. Each visitor's sessions must lie together."""
    met = _Met(np.zeros((len(public), _COLUMNS), np.int64), np.zeros(len(public), np.int64))
    rows, pairs = _count(trails, views, visitors, public, min_people, met)
    return Detours(*np.array(rows, np.int64).reshape(-1, len(Detours._fields)).T), pairs


def find_ways(trails: Trails, views: Views, source: int, target: int) -> tuple[Longs, Longs]:
    """For each detour between two pages, the view that it starts from and the one it ends at."""
    # Searched from the rarer end, since the other may be the home page.
    near, far = sorted((source, target), key=lambda page: len(views.of(page)))
    from_views = views.of(near).astype(np.int64)
    around = from_views[:, None] + np.arange(1, REACH + 1) * (1 if near == source else -1)
    pages = trails.pages.take(around, mode="clip")
    stops = ((pages == END) | (pages == near) | (pages == far)).argmax(axis=1)
    detours = np.flatnonzero((pages[np.arange(len(pages)), stops] == far) & (stops > 0))
    starts, ends = np.sort([from_views[detours], around[detours, stops[detours]]], axis=0)
    return starts[trails.new[ends]], ends[trails.new[ends]]


@kernel
def _count(
    trails: Trails, views: Views, visitors: Longs, public: Flags, min_people: int, met: _Met
) -> tuple[list[tuple[int, ...]], int]:
    rows: list[tuple[int, ...]] = []
    pairs = 0
    for source in range(len(public)):
        if not public[source]:
            continue
        places = views.places[views.bounds[source] : views.bounds[source + 1]]
        found, nexts, laters = _walk_on(trails, places, visitors, met)
        for target in met.pages[:found]:
            counts = met.counts[target]
            sessions, people, direct = counts[_SESSIONS], counts[_PEOPLE], counts[_DIRECT]
            pairs += sessions + direct >= WELL_TRODDEN
            if public[target] and people >= min_people and direct <= HARDLY_EVER * sessions:
                rows.append(
                    (source, target, sessions, people, direct, counts[_SAVED], nexts, laters)
                )
            counts[_SESSIONS] = counts[_PEOPLE] = counts[_DIRECT] = counts[_SAVED] = 0
    return rows, pairs


@inner
def _walk_on(trails: Trails, views: Ints, visitors: Longs, met: _Met) -> tuple[int, int, int]:
    """Count the pages reached from the views of one page.

    Says how many they are, and how many new pages were opened straight after it, and later.
    """
    found = next_views = later_views = 0
    for view in views:
        source, visitor = trails.pages[view], visitors[trails.session[view]]
        for clicks in range(1, REACH + 1):
            target, is_new = trails.pages[view + clicks], trails.new[view + clicks]
            if target in (END, source):
                break
            if clicks > 1 and not is_new:
                continue
            counts = met.counts[target]
            if counts[_SESSIONS] + counts[_DIRECT] == 0:
                met.pages[found] = target
                found += 1
            if clicks == 1:
                counts[_DIRECT] += 1
                next_views += is_new
                continue
            later_views += 1
            counts[_PEOPLE] += counts[_SESSIONS] == 0 or counts[_LAST_VISITOR] != visitor
            counts[_SESSIONS] += 1
            # Further on, the pages between were probably wanted for themselves.
            counts[_SAVED] += clicks - 1 if clicks <= LONGEST_DETOUR else 1
            counts[_LAST_VISITOR] = visitor
    return found, next_views, later_views
