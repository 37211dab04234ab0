"""Everything that the recommender remembers of a site's sessions."""

from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Flags, Ints, Longs, Singles
from profiling.core.recommendations.counting.folders import Folders, count_folders
from profiling.core.recommendations.counting.groups import Groups
from profiling.core.recommendations.counting.neighbours import NEXT, Neighbours, count_neighbours
from profiling.core.recommendations.counting.origins import Origins, infer_origins
from profiling.core.recommendations.counting.trails import Trails, Views, index_views, lay_trails
from profiling.core.sessions.table import Sessions

# Columns of `traits`, which say what kind of page a candidate is, whatever the session.
OPENED = 0  # its sessions
TREND, LATEST_TREND = 1, 2  # how fresh those are, and how fresh the fresh ones
CLICKED_TO = 3  # the share of them that did not begin there
# The pages that led straight to it: how many, how many for each click, and the top one's share.
SOURCES, SOURCES_A_CLICK, MAIN_SOURCE = 4, 5, 6
TRAITS = 7

_HALF_LIFE = 0.1  # of the sessions
_LATEST = 8  # for the latest trend, sessions fade so many times as fast
_FRESH_FLOOR = 0.3  # sessions; keeps a trend finite
_PATH_VIEWS = 2_000_000
_DETAILED_VIEWS = 200_000  # for folders and origins; a busier site's pages speak for themselves


class Pages(NamedTuple):
    sessions: int
    opened: Singles  # sessions that opened each
    fresh: Singles  # the same, older sessions weighing less
    traits: Singles
    popular: Ints  # the public pages, most opened first


class Paths(NamedTuple):
    """The latest trails, to find sessions that went the same way."""

    pages: Ints
    views: Views


class Evidence(NamedTuple):
    pages: Pages
    neighbours: Neighbours
    origins: Origins
    paths: Paths
    groups: Groups
    folders: Folders


def collect(sessions: Sessions, public: Flags, groups: Groups, above: Ints) -> Evidence:
    trails = lay_trails(sessions)
    freshness = 0.5 ** np.linspace(1 / _HALF_LIFE, 0, len(sessions), dtype=np.float32)
    neighbours = count_neighbours(trails, index_views(trails, len(public)), freshness, public)
    pages = _count_pages(trails, freshness, neighbours, public)
    kept, detailed = trails.latest(_PATH_VIEWS), trails.latest(_DETAILED_VIEWS)
    return Evidence(
        pages,
        neighbours,
        infer_origins(detailed, neighbours, pages.opened, public),
        Paths(kept.pages.copy(), index_views(kept, len(public))),
        groups,
        count_folders(detailed, above, public),
    )


def _count_pages(
    trails: Trails, freshness: Singles, neighbours: Neighbours, public: Flags
) -> Pages:
    def by_page(pages: Ints | Longs, weights: Singles | None = None) -> Singles:
        return np.bincount(pages, weights, len(public)).astype(np.float32)

    firsts = trails.pages[trails.new].astype(np.intp)  # which each count would otherwise cast to
    how_fresh = freshness[trails.session[trails.new]]
    opened, fresh, latest = (
        by_page(firsts, each) for each in (None, how_fresh, how_fresh**_LATEST)
    )
    clicks, straight = by_page(trails.pages[trails.steps]), neighbours.counts[:, NEXT]
    sources, from_main = by_page(neighbours.pages[straight > 0]), np.zeros_like(opened)
    np.maximum.at(from_main, neighbours.pages, straight)
    traits = np.empty((len(public), TRAITS), np.float32)
    traits[:, OPENED] = np.log1p(opened)
    traits[:, TREND] = np.log((fresh + _FRESH_FLOOR) / (opened + 1))
    traits[:, LATEST_TREND] = np.log((latest + _FRESH_FLOOR) / (fresh + 1))
    traits[:, CLICKED_TO] = np.log((clicks + 1) / (opened + 1))
    traits[:, SOURCES] = np.log1p(sources)
    traits[:, SOURCES_A_CLICK] = sources / (clicks + 1)
    traits[:, MAIN_SOURCE] = from_main / (clicks + 1)
    order = np.argsort(-opened, kind="stable").astype(np.int32)
    return Pages(len(freshness), opened, fresh, traits, order[public[order]])
