"""The votes of past sessions that were at the same page, by how alike their way there was."""

import numpy as np

from profiling.core.arrays import Ints
from profiling.core.recommendations.counting.evidence import Paths
from profiling.core.recommendations.counting.trails import END
from profiling.core.recommendations.loops import inner
from profiling.core.recommendations.ranking import tally as t
from profiling.core.recommendations.ranking.tally import Tally

VOTERS = 500
_REACH = 12  # views of a past session, back and on, counting that of the shared page
_VOTES = 3  # for its next pages that are new to this session
_SHARPNESS = 4  # a vote grows by e to this power for each unit of likeness
_WEIGHTS = 2 / (2 + np.arange(t.DEPTH))  # of a page so many clicks back
# The same for this session: 0 for its last page and beyond DEPTH. Looking it up saves a branch.
_OWN_WEIGHTS = np.r_[0, _WEIGHTS[1:], 0]
_NORMS = np.sqrt(np.cumsum(_WEIGHTS**2))


@inner
def add_paths(tally: Tally, latest: Ints, paths: Paths) -> int:
    """Says how many of the voters came from the same page before."""
    trail, views, rows, signals = paths.pages, paths.views, tally.rows, tally.signals
    end = views.bounds[latest[0] + 1]
    before = latest[1] if len(latest) > 1 else END
    voters = views.places[max(views.bounds[latest[0]], end - VOTERS) : end]
    at_pair, like_votes, same_votes = 0, 0.0, 0.0
    for view in voters:  # a loop without branches, which also fetches their memory all at once
        at_pair += trail[view - 1] == before
    for view in voters:
        likeness = _likeness(trail, view, rows, len(latest))
        vote = np.exp(np.float32(_SHARPNESS * likeness))
        same, ahead = trail[view - 1] == before, 0
        for clicks in range(1, _REACH):
            if trail[view + clicks] == END or ahead == _VOTES:
                break
            row = rows[trail[view + clicks]]
            if row < 0:  # this session has seen it
                continue
            if ahead == 0:
                like_votes += vote
                same_votes += same
                signals[row, t.LIKE_PATH] += vote
                signals[row, t.SAME_PATH] += same
            else:
                signals[row, t.PATH_AHEAD] += vote / ahead
            ahead += 1
    like_share, same_share = 1 / (like_votes + 2), 1 / (same_votes + 1)
    for row in range(1, tally.last_row[0] + 1):
        signals[row, t.LIKE_PATH] *= like_share
        signals[row, t.PATH_AHEAD] *= like_share
        signals[row, t.SAME_PATH] *= same_share
    return at_pair


@inner
def _likeness(trail: Ints, view: int, rows: Ints, length: int) -> float:
    """How much the way to a past view resembles the session so far."""
    shared = 0.0
    for back in range(1, _REACH):
        page = trail[view - back]
        if page == END:
            began_alike = (back == length) / (2 * back)
            return (shared + began_alike) / _NORMS[back - 1]
        depth = -1 - rows[page]  # how far back this session saw it; negative if it did not
        shared += _WEIGHTS[back] * _OWN_WEIGHTS[min(max(depth, 0), t.DEPTH)]
    return shared / _NORMS[_REACH - 1]
