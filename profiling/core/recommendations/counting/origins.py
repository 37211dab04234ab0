"""Which page each click was made on.

The Back button shows a page from the browser's cache, so a log reads "list, first item, second
item" where both items were clicked on the list. Each click is shared out among the session's latest
pages by how well each explains it, the links are counted from those shares, and so on in turns.
"""

from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Flags, Ints, Singles
from profiling.core.recommendations.counting.neighbours import Neighbours
from profiling.core.recommendations.counting.trails import END, Trails
from profiling.core.recommendations.loops import NONE, inner, kernel

DEPTH = 8  # how many pages a visitor may have gone back
_ROUNDS = 5
_STRAY_CLICKS = 8  # each page is taken to have so many more, to pages by their popularity
# Columns of `holds`: as the session's last page, and when the visitor has gone back to it.
_ON_ARRIVAL, _ON_RETURN = range(2)
_USUAL_HOLD = np.array([0.5, 0.3], np.float32)
_USUAL_WEIGHT = 2  # in visitors


class Origins(NamedTuple):
    holds: Singles  # by page: the chance that a visitor clicks on it rather than going further back
    links: Singles  # by cell of the neighbours: its share of the clicks made on the page


class _Clicks(NamedTuple):
    """A row for each click, and a column for each page that it may have been made on."""

    pages: Ints  # the latest first, then NONE
    cells: Ints  # of the clicked page among that one's neighbours, or NONE
    shares: Singles
    stray: Singles  # by click: how many of any page's stray clicks go to the clicked page


class _Counts(NamedTuple):
    links: Singles  # by cell of the neighbours
    clicks: Singles  # by page, with the columns of `holds`: those made on it
    chances: Singles  # the same: those made on it or further back


def infer_origins(
    trails: Trails, neighbours: Neighbours, opened: Singles, public: Flags
) -> Origins:
    steps = np.flatnonzero(trails.steps)
    views = steps[public[trails.pages[steps]]]
    stray = _STRAY_CLICKS * opened[trails.pages[views]] / opened.sum()
    pages = np.full((len(views), DEPTH), NONE, np.int32)
    clicks = _Clicks(pages, pages.copy(), np.zeros(pages.shape, np.float32), stray)
    _look_back(trails.pages, views.astype(np.int32), neighbours, clicks)
    counts, odds = _no_counts(len(neighbours.pages), len(opened)), np.empty(DEPTH, np.float32)
    for _ in range(_ROUNDS):
        before, counts = counts, _no_counts(len(neighbours.pages), len(opened))
        _share_out(clicks, before.links, before.clicks.sum(axis=1), _holds(before), odds, counts)
    totals = np.repeat(counts.clicks.sum(axis=1), np.diff(neighbours.bounds))
    return Origins(_holds(counts), counts.links / (totals + 1))


@inner
def weigh_origins(latest: Ints, holds: Singles, out: Singles) -> int:
    """For each of a session's latest pages, the chance that its next click is made there.

    Says how many pages have one.
    """
    depth, further_back = 0, 1.0
    while depth < min(len(latest), DEPTH) and latest[depth] != NONE:
        out[depth] = further_back * holds[latest[depth], _ON_RETURN if depth else _ON_ARRIVAL]
        further_back -= out[depth]
        depth += 1
    for back in range(depth):
        out[back] /= 1 - further_back
    return depth


def _no_counts(cells: int, width: int) -> _Counts:
    return _Counts(np.zeros(cells, np.float32), *np.zeros((2, width, 2), np.float32))


def _holds(counts: _Counts) -> Singles:
    return (counts.clicks + _USUAL_WEIGHT * _USUAL_HOLD) / (counts.chances + _USUAL_WEIGHT)


@kernel
def _look_back(trail: Ints, views: Ints, neighbours: Neighbours, out: _Clicks) -> None:
    for click in range(len(views)):
        view, depth = views[click], 0
        for back in range(1, DEPTH + 1):
            page = trail[view - back]
            if page == END:
                break
            if _find(out.pages[click], page) == NONE:
                start, end = neighbours.bounds[page], neighbours.bounds[page + 1]
                place = _find(neighbours.pages[start:end], trail[view])
                out.pages[click, depth] = page
                out.cells[click, depth] = NONE if place == NONE else start + place
                depth += 1


@inner
def _find(pages: Ints, page: int) -> int:
    for place in range(len(pages)):
        if pages[place] == page:
            return place
    return NONE


@kernel
def _share_out(
    clicks: _Clicks, links: Singles, totals: Singles, holds: Singles, odds: Singles, out: _Counts
) -> None:
    """One round. `links`, `totals` (each page's clicks) and `holds` are the last round's."""
    for click in range(len(clicks.pages)):
        pages, cells, shares = clicks.pages[click], clicks.cells[click], clicks.shares[click]
        depth, total = weigh_origins(pages, holds, odds), 0.0
        for back in range(depth):
            # A click's own share is left out, or it would explain itself.
            alike = 0 if cells[back] == NONE else links[cells[back]] - shares[back]
            others = totals[pages[back]] - shares[back]
            odds[back] *= (alike + clicks.stray[click]) / (others + _STRAY_CLICKS)
            total += odds[back]
        here_or_further = 1.0
        for back in range(depth):
            shares[back] = odds[back] / total
            if cells[back] != NONE:
                out.links[cells[back]] += shares[back]
            column = _ON_RETURN if back else _ON_ARRIVAL
            out.clicks[pages[back], column] += shares[back]
            out.chances[pages[back], column] += here_or_further
            here_or_further -= shares[back]
