"""The candidates for one session, and the signals that speak for each."""

from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Floats, Ints, Singles
from profiling.core.recommendations.counting.evidence import Evidence
from profiling.core.recommendations.loops import NONE, inner

# Columns of signals. From the last page:
NEXT_COUNT, NEXT_SHARE, FRESH_SHARE, EARLIER_SHARE, LAST_COSINE = range(5)
# From the session's pages, the later weighing more:
NEXT_BEFORE, SOON_SHARE, LATER_SHARE, LEADS_HERE, COSINE = range(5, 10)
# From the page that the click will be made on, which may be an earlier one:
LINK_SHARE = 10
# From past sessions at the same page: by likeness, with the same page before, and further on.
LIKE_PATH, SAME_PATH, PATH_AHEAD = range(11, 14)
FOLDER_NEXT, MINED, TRACKED = range(14, 17)
RANKED = 17
# These are not for the ranker, only for shortlists and the simple methods.
SOON_COUNT, MEAN_COSINE, POPULARITY = range(RANKED, RANKED + 3)
SIGNALS = RANKED + 3

DEPTH = 20  # how many of a session's latest pages speak
NO_ROW = 0


class Tally(NamedTuple):
    """Rows are cleared as they come into use, so a session's cost does not grow with the site."""

    rows: Ints  # by page: its row, NO_ROW, or -n for the session's nth page from its end
    last_row: Ints  # one number
    pages: Ints
    signals: Singles
    witness: Ints  # the cell of the neighbours that speaks most for it, or NONE
    strength: Singles  # of that witness
    scores: Floats  # the sieve's


class Desk(NamedTuple):
    """Working space, for one thread at a time."""

    tally: Tally
    seen: Ints  # the session's distinct known pages, the last one first
    origins: Singles  # by those
    cosines: Singles  # by profile
    best: Ints  # rows of the tally


def new_desk(evidence: Evidence) -> Desk:
    width = len(evidence.pages.opened)
    height = len(evidence.pages.popular) + 1  # NO_ROW takes the votes for pages that have none
    tally = Tally(
        rows=np.zeros(width, np.int32),
        last_row=np.zeros(1, np.int32),
        pages=np.zeros(height, np.int32),
        signals=np.zeros((height, SIGNALS), np.float32),
        witness=np.zeros(height, np.int32),
        strength=np.zeros(height, np.float32),
        scores=np.zeros(height),
    )
    return Desk(
        tally,
        seen=np.zeros(width, np.int32),
        origins=np.zeros(DEPTH, np.float32),
        cosines=np.zeros(len(evidence.groups.tracked), np.float32),
        best=np.zeros(height, np.int32),
    )


@inner
def row_of(tally: Tally, page: int) -> int:
    """Makes a public page a candidate, if it is none yet. Negative if the session has seen it."""
    if tally.rows[page] == NO_ROW:
        tally.last_row[0] += 1
        row = tally.rows[page] = tally.last_row[0]
        tally.pages[row], tally.witness[row], tally.strength[row] = page, NONE, 0
        for column in range(SIGNALS):
            tally.signals[row, column] = 0
    return tally.rows[page]
