"""Each method as a weighted sum of signals. The learned one only picks its shortlist with it."""

from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Floats
from profiling.core.recommendations import reasons
from profiling.core.recommendations.ranking import tally as t
from profiling.core.recommendations.settings import LEARNED

TIE_BREAK = 1e-9  # popularity settles ties, and fills the list when nothing else speaks
CLEAREST = -1  # whichever kind of reason says most


class Sieve(NamedTuple):
    weights: Floats
    depth: int  # how many of the session's latest pages bring their neighbours
    reason: int  # the kind that it gives for a neighbour, as a place in `reasons.KINDS`
    is_ranked: bool = False


def _sieve(weights: dict[int, float], depth: int = 0, reason: str = "") -> Sieve:
    weights = {t.POPULARITY: TIE_BREAK} | weights
    kind = reasons.KINDS.index(reason) if reason else CLEAREST
    return Sieve(np.array([weights.get(column, 0.0) for column in range(t.SIGNALS)]), depth, kind)


_BLEND = {
    **dict.fromkeys([t.NEXT_SHARE, t.SOON_SHARE, t.LINK_SHARE, t.LIKE_PATH], 1),
    t.FOLDER_NEXT: 0.3,
    t.COSINE: 0.2,
    **dict.fromkeys([t.MINED, t.TRACKED, t.POPULARITY], 0.02),
}
SIEVES = {
    LEARNED: _sieve(_BLEND, t.DEPTH)._replace(is_ranked=True),
    "popular": _sieve({t.POPULARITY: 1}),
    "markov": _sieve({t.NEXT_COUNT: 1}, 1, reasons.NEXT),
    "rules": _sieve({t.SOON_COUNT: 1}, 1, reasons.LATER),
    "item-knn": _sieve({t.MEAN_COSINE: 1}, t.DEPTH, reasons.TOGETHER),
    "profile": _sieve({t.MINED: 1}),
}
