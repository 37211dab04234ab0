"""Click paths: the first moves of some sessions, with all but the main pages folded into one."""

from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from profiling.core.totals import shelves
from profiling.core.totals.shelves import Columns
from profiling.queries.totals import Only, Totals

PAGES_IN_A_COLUMN = 4
LEFT, OTHER = 0, -1  # in place of a page's number
NAMES = {LEFT: "Left the site", OTHER: "Other pages"}


def click_paths(totals: Totals, leaves: Only) -> pl.DataFrame:
    """Click (from 1), page, next and sessions, with the pages' names in `source` and `target`."""
    folded = fold(totals.columns(shelves.STEPS, leaves))
    source, target = (
        pl.col(end).replace_strict(NAMES, default=totals.word(end)) for end in ("page", "next")
    )
    return folded.with_columns(source=source, target=target)


def fold(steps: Columns) -> pl.DataFrame:
    """Each column keeps its few busiest pages; moves to and from the others are added up."""
    # In numpy: grouping a million distinct moves first would take longer than a page may.
    step, page, following, sessions = (steps[name] for name in ("step", "page", "next", "sessions"))
    size = int(max(page.max(initial=0), following.max(initial=0))) + 1
    # Both `arrivals` and `kept` have an entry for each column and page, at column × size + page.
    first = step == 0
    arrivals = np.bincount((step + 1) * size + following, sessions, size * len(shelves.PATH))
    arrivals[:size] = np.bincount(page[first], sessions[first], size)
    kept = np.concatenate([_main_pages(column) for column in arrivals.reshape(-1, size)])
    moves = pl.DataFrame(
        {
            "click": step + 1,
            "page": kept[step * size + page],
            "next": kept[(step + 1) * size + following],
            "sessions": sessions,
        }
    )
    moves = moves.group_by("click", "page", "next").sum()
    return moves.sort("click", -pl.col("sessions"), "page", "next")


def _main_pages(arrivals: NDArray[Any]) -> NDArray[np.int32]:
    """For each page, itself if it is one of the column's main pages, and OTHER if not."""
    main = np.argsort(-arrivals[1:], kind="stable")[:PAGES_IN_A_COLUMN] + 1
    kept = np.full(len(arrivals), OTHER, np.int32)
    kept[main], kept[LEFT] = main, LEFT
    return kept
