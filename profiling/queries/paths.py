"""Click paths: the first moves of some sessions, with all but the main pages folded into one."""

import numpy as np
import polars as pl

from profiling.core.facts.table import NO_PAGE, Codes, Facts, texts

CLICKS = 3
PAGES_IN_A_COLUMN = 4
LEFT, OTHER = NO_PAGE, -2  # in place of a page's code
NAMES = {LEFT: "Left the site", OTHER: "Other pages"}


def click_paths(facts: Facts) -> pl.DataFrame:
    """Click (from 1), page, next and sessions, with the pages' names in `source` and `target`."""
    stops, offsets = facts.stops()
    at, ends = offsets[:-1], offsets[1:]
    rows = []
    sources, source_places = _column(stops[at], np.ones(len(at), np.bool_))
    for click in range(1, CLICKS + 1):
        at = at + 1
        goes_on = at < ends
        at, ends = at[goes_on], ends[goes_on]
        targets, target_places = _column(stops[at], goes_on)
        counts = np.bincount(source_places * len(targets) + target_places)
        for pair in np.flatnonzero(counts).tolist():
            source, target = divmod(pair, len(targets))
            rows.append((click, *sources[source], *targets[target], int(counts[pair])))
        sources, source_places = targets, target_places[goes_on]
    names = ["click", "page", "source", "next", "target", "sessions"]
    paths = pl.DataFrame(rows, names, orient="row")
    return paths.sort(
        "click", "sessions", "source", "target", descending=[False, True, False, False]
    )


def _column(pages: Codes, goes_on: Codes) -> tuple[list[tuple[int, str]], Codes]:
    """A column's boxes with their names, and the box of each session. Some went on to `pages`."""
    arrivals = np.bincount(pages)
    used = np.flatnonzero(arrivals)
    ranked = pl.DataFrame({"code": used, "name": texts(used), "less": -arrivals[used]})
    main = ranked.bottom_k(PAGES_IN_A_COLUMN, by=["less", "name"]).select("code", "name")
    boxes = [*NAMES.items(), *main.rows()]
    box_of = np.full(len(arrivals), list(NAMES).index(OTHER), np.int8)
    box_of[main["code"].to_numpy()] = np.arange(len(NAMES), len(boxes))
    places = np.full(len(goes_on), list(NAMES).index(LEFT), np.int8)
    places[goes_on] = box_of[pages]
    return boxes, places
