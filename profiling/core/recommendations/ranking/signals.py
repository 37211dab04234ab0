"""What the counts say for each candidate, given a session's latest pages, the last one first."""

import numpy as np

from profiling.core.arrays import Ints, Singles
from profiling.core.recommendations.counting.evidence import Pages
from profiling.core.recommendations.counting.folders import Folders
from profiling.core.recommendations.counting.groups import Groups
from profiling.core.recommendations.counting.neighbours import (
    EARLIER,
    FRESH,
    JUST_BEFORE,
    LATER,
    NEXT,
    SOON,
    Neighbours,
)
from profiling.core.recommendations.loops import NONE, inner
from profiling.core.recommendations.ranking import tally as t
from profiling.core.recommendations.ranking.tally import Tally, row_of

UNSEEN = 2  # added to what a count is divided by, so that 1 of 1 is no certainty


@inner
def add_neighbours(
    tally: Tally,
    latest: Ints,
    neighbours: Neighbours,
    pages: Pages,
    links: Singles,
    chances: Singles,
) -> None:
    """`chances` are those that the next click is made on each of the latest pages."""
    signals, counts = tally.signals, neighbours.counts
    total = 0.0
    for depth in range(len(latest)):
        total += 1 / (1 + depth)
    for depth in range(len(latest)):
        page, weight = latest[depth], 1 / (1 + depth) / total
        opened, chance = pages.opened[page] + UNSEEN, chances[depth] if depth < len(chances) else 0
        for cell in range(neighbours.bounds[page], neighbours.bounds[page + 1]):
            other = neighbours.pages[cell]
            row = row_of(tally, other)
            if row < 0:  # the session has seen it
                continue
            next_, later, earlier = counts[cell, NEXT], counts[cell, LATER], counts[cell, EARLIER]
            each = 1 / (opened - earlier)  # sessions that had seen it could not go on to it
            cosine = (later + earlier) / np.sqrt(pages.opened[page] * pages.opened[other])
            if depth == 0:
                signals[row, t.NEXT_COUNT], signals[row, t.SOON_COUNT] = next_, counts[cell, SOON]
                signals[row, t.NEXT_SHARE], signals[row, t.LAST_COSINE] = next_ * each, cosine
                signals[row, t.FRESH_SHARE] = counts[cell, FRESH] / (pages.fresh[page] + 1)
                signals[row, t.EARLIER_SHARE] = earlier / opened
            else:
                signals[row, t.NEXT_BEFORE] += weight * next_ * each
            signals[row, t.SOON_SHARE] += weight * counts[cell, SOON] * each
            signals[row, t.LATER_SHARE] += weight * later * each
            signals[row, t.LEADS_HERE] += weight * counts[cell, JUST_BEFORE] / pages.opened[other]
            signals[row, t.COSINE] += weight * cosine
            signals[row, t.MEAN_COSINE] += cosine * (1 / len(latest))
            signals[row, t.LINK_SHARE] += chance * links[cell]
            strength = weight / opened * (2 * next_ + later + earlier / 2)
            if strength > tally.strength[row]:
                tally.witness[row], tally.strength[row] = cell, strength


@inner
def add_folder(tally: Tally, last: int, folders: Folders) -> None:
    """Add the pages that sessions went on to from anywhere in the last page's folder."""
    home, onward = folders.home[last], folders.onward
    clicks = folders.departures[home] + UNSEEN
    for cell in range(onward.bounds[home], onward.bounds[home + 1]):
        row = row_of(tally, onward.columns[cell])
        if row > 0:
            tally.signals[row, t.FOLDER_NEXT] = onward.values[cell] / clicks


@inner
def add_profile(tally: Tally, cosines: Singles, groups: Groups, column: int) -> int:
    """Add the pages of the run's or the tracker's nearest profile that offers any. Says which."""
    nearest, best, offers = NONE, 0.0, groups.offers
    for group in range(len(cosines)):
        offers_any = offers.bounds[group + 1] > offers.bounds[group]
        if cosines[group] > best and offers_any and groups.tracked[group] == (column == t.TRACKED):
            nearest, best = group, cosines[group]
    if nearest != NONE:
        for cell in range(offers.bounds[nearest], offers.bounds[nearest + 1]):
            row = row_of(tally, offers.columns[cell])
            if row > 0:
                tally.signals[row, column] = best * offers.values[cell]
    return nearest
