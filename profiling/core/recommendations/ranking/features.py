"""What the ranker is told about a candidate, on the scales that it learns from."""

import numpy as np

from profiling.core.arrays import Ints, Singles
from profiling.core.recommendations.counting import evidence as e
from profiling.core.recommendations.counting.evidence import Pages
from profiling.core.recommendations.counting.folders import LEVELS, TOP, Folders
from profiling.core.recommendations.loops import inner
from profiling.core.recommendations.ranking import tally as t
from profiling.core.recommendations.ranking.signals import UNSEEN
from profiling.core.recommendations.ranking.tally import Tally

# The columns are a candidate's signals, then its traits, then these.
FIRST_TRAIT = t.RANKED
# From the last page to the candidate: clicks into its folder, and the way through the folders.
TOWARDS = FIRST_TRAIT + e.TRAITS
SHARED, UP, DOWN, BESIDE = range(TOWARDS + 1, TOWARDS + 5)
# The same for all of a session's candidates: its pages, and the sessions at the last one and two.
LENGTH, LAST_OPENED, PAIR_OPENED, FEATURES = range(BESIDE + 1, BESIDE + 5)

_PATHS = [t.LIKE_PATH, t.SAME_PATH, t.PATH_AHEAD]
_SOURCES = [FIRST_TRAIT + trait for trait in (e.SOURCES, e.SOURCES_A_CLICK, e.MAIN_SOURCE)]
EVIDENCE_KINDS = {
    "Click order": [
        *(t.NEXT_COUNT, t.NEXT_SHARE, t.EARLIER_SHARE, t.FRESH_SHARE, t.NEXT_BEFORE),
        *(t.SOON_SHARE, t.LATER_SHARE, t.LEADS_HERE, t.LINK_SHARE, *_PATHS, *_SOURCES),
    ],
    "Sessions that went the same way": _PATHS,
    "Clicks after going back": [t.LINK_SHARE],
    "Folders": [t.FOLDER_NEXT, TOWARDS, SHARED, UP, DOWN, BESIDE],
    "Co-occurrence": [t.LAST_COSINE, t.COSINE],
    "Recency": [t.FRESH_SHARE, FIRST_TRAIT + e.TREND, FIRST_TRAIT + e.LATEST_TREND],
    "Popularity": [FIRST_TRAIT + e.OPENED, FIRST_TRAIT + e.CLICKED_TO],
    "The run's profiles": [t.MINED],
    "The tracker's profiles": [t.TRACKED],
}
"""The features of each kind of evidence."""

# Below its floor a signal is as good as nothing; above it, ratios count.
_SHARE_FLOOR = 0.003
_FLOORS = np.full(t.RANKED, _SHARE_FLOOR, np.float32)
_FLOORS[t.NEXT_COUNT] = 1
_FLOORS[[t.LAST_COSINE, t.COSINE, t.MINED, t.TRACKED]] = 0.02
_SCALES = 1 / _FLOORS
_LOG1P = np.log1p(np.arange(LEVELS + 1))


def signal_of(features: Singles, column: int) -> Singles:
    """A signal as it was tallied."""
    return np.expm1(features[..., column]) * _FLOORS[column]


@inner
def describe(
    tally: Tally, rows: Ints, seen: Ints, at_pair: int, pages: Pages, folders: Folders, out: Singles
) -> None:
    """Write the features of each row, where they are not 0."""
    last = seen[0]
    of_session = np.log(1 + len(seen)), np.log(1.0 + pages.opened[last]), np.log(1 + at_pair)
    for place in range(len(rows)):
        row, features = rows[place], out[place]
        for column in range(t.RANKED):
            signal = tally.signals[row, column]
            if signal:
                features[column] = np.log(np.float32(1) + signal * _SCALES[column])
        for column in range(e.TRAITS):
            features[FIRST_TRAIT + column] = pages.traits[tally.pages[row], column]
        _describe_way(last, tally.pages[row], pages.opened[last], folders, features)
        features[LENGTH], features[LAST_OPENED], features[PAIR_OPENED] = of_session


@inner
def _describe_way(last: int, page: int, opened: float, folders: Folders, features: Singles) -> None:
    towards = folders.towards
    for cell in range(towards.bounds[last], towards.bounds[last + 1]):
        if towards.columns[cell] == folders.home[page]:
            share = towards.values[cell] * folders.pull[page] / (opened + UNSEEN)
            features[TOWARDS] = np.log(1 + share / _SHARE_FLOOR)
            break
    shared = up = down = 0
    for level in range(LEVELS):
        here, there = folders.above[last, level], folders.above[page, level]
        shared += here == there != TOP
        up += there != here != TOP
        down += here != there != TOP
    features[SHARED], features[UP], features[DOWN] = _LOG1P[shared], _LOG1P[up], _LOG1P[down]
    features[BESIDE] = shared > 0 and up + down == 0
