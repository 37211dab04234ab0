"""For each page, the pages most often opened around it, and how often."""

from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Flags, Floats, Ints, Offsets, Singles
from profiling.core.recommendations.counting.trails import END, Trails, Views
from profiling.core.recommendations.loops import find_highest, inner, kernel

KEPT = 100
WINDOW = 40
SOON_WINDOW = 10

# Columns of `counts`. Only a session's first view of the neighbour counts, so each is at most the
# number of sessions that opened the page.
NEXT = 0  # opened straight after the page
LATER = 1  # opened after it, within the window
EARLIER = 2  # opened before it, within the window
SOON = 3  # as LATER, each weighing 1 / clicks between
JUST_BEFORE = 4  # as EARLIER, each weighing 1 / clicks²
FRESH = 5  # as LATER, each weighing its session's freshness / clicks²
COUNTS = 6


class Neighbours(NamedTuple):
    """The neighbours of page p are `pages[bounds[p]:bounds[p + 1]]`, with those rows of counts."""

    bounds: Offsets
    pages: Ints
    counts: Singles


class _Around(NamedTuple):
    """What was opened around one page."""

    sums: Singles  # by page, with the columns of `counts`
    met: Ints  # the pages that have any
    closeness: Floats  # of each of those
    closest: Ints  # places in `met`


def count_neighbours(trails: Trails, views: Views, freshness: Singles, public: Flags) -> Neighbours:
    """Only public pages are anybody's neighbours, so no other page can ever be recommended."""
    width, room = len(public), np.minimum(np.diff(views.bounds) * 2 * WINDOW, KEPT).sum()
    bounds = np.zeros(width + 1, np.int64)
    out = Neighbours(bounds, np.empty(room, np.int32), np.empty((room, COUNTS), np.float32))
    around = _Around(
        np.zeros((width, COUNTS), np.float32),
        np.empty(width, np.int32),
        np.empty(width),
        np.empty(KEPT, np.int32),
    )
    _count(trails, views, freshness[trails.session[views.places]], public, around, out)
    return Neighbours(bounds, out.pages[: bounds[-1]], out.counts[: bounds[-1]])


@kernel
def _count(
    trails: Trails,
    views: Views,
    freshness: Singles,
    public: Flags,
    around: _Around,
    out: Neighbours,
) -> None:
    """`freshness` is by view, in the order of `views`."""
    sums, met, closeness, closest = around
    for page in range(len(public)):
        found = 0
        for i in range(views.bounds[page], views.bounds[page + 1]):
            found = _add_view(trails, views.places[i], freshness[i], public, sums, met, found)
        for i in range(found):
            row = sums[met[i]]
            together = row[LATER] + row[EARLIER]
            closeness[i] = row[NEXT] + row[SOON] + row[JUST_BEFORE] / 2 + together / 50
        start = out.bounds[page]
        out.bounds[page + 1] = start + find_highest(closeness[:found], closest)
        for cell in range(start, out.bounds[page + 1]):
            out.pages[cell] = met[closest[cell - start]]
            for column in range(COUNTS):
                out.counts[cell, column] = sums[out.pages[cell], column]
        for i in range(found):
            for column in range(COUNTS):
                sums[met[i], column] = 0


@inner
def _add_view(
    trails: Trails, view: int, fresh: float, public: Flags, sums: Singles, met: Ints, found: int
) -> int:
    """Add up what was opened around one view. Says how many pages `met` lists by then."""
    page = trails.pages[view]
    # Back (-1), then on (1). What came before a page counts only at the session's first view of it.
    for direction in range(-1 if trails.new[view] else 1, 2, 2):
        for clicks in range(1, WINDOW + 1):
            other = trails.pages[view + direction * clicks]
            if other in (END, page):
                break
            if not (trails.new[view + direction * clicks] and public[other]):
                continue
            if sums[other, LATER] + sums[other, EARLIER] == 0:
                met[found] = other
                found += 1
            if direction < 0:
                sums[other, EARLIER] += 1
                sums[other, JUST_BEFORE] += 1 / (clicks * clicks)
            else:
                sums[other, NEXT] += clicks == 1
                sums[other, LATER] += 1
                sums[other, SOON] += (clicks <= SOON_WINDOW) / clicks
                sums[other, FRESH] += fresh / (clicks * clicks)
    return found
