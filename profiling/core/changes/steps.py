"""Lasting steps in profiles' daily shares that are unlikely to be chance."""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, stdtr

from profiling.core.arrays import Flags, Floats, Longs
from profiling.core.changes.kinds import ABSENT, LEAST_MISSED
from profiling.core.changes.noise import inflation, ratio
from profiling.core.durations import WEEK

LEAST_DAYS = 3  # on each side of a step, so that a burst of a day or two is none
LEAST_SLOPE = 10  # days
DAILY_RISK = 0.0002  # of a false step on one day, shared among all the profiles
VOLUME_RISK = 0.001  # lenient, since sessions a day also swing with the whole site
SLOPE_HANDICAP = 0.9  # a slope must fit clearly better than a sudden step


class Step(NamedTuple):
    day: int  # the column where it begins
    gradual: bool


def find_steps(counts: Longs, totals: Longs, weekdays: Longs, starts: Longs) -> dict[int, Step]:
    """By row, each series' most marked step since its day in `starts`, if significant.

    `counts` has a row for each series and a column for each day, out of the day's `totals`
    (one row, or one for each). The step must show in the series' sessions too, or it is the others
    that moved.
    """
    days = np.arange(len(weekdays))
    shapes, firsts, gradual = _shapes(days)
    watched = days >= starts[:, None]
    # Anscombe's transforms, under which chance has a known variance at any level.
    angles = np.arcsin(np.sqrt((counts + 3 / 8) / (totals + 3 / 4)))
    shares = _Fit(angles, np.where(watched, 4.0 * totals + 2, 0), weekdays, shapes)
    risk = DAILY_RISK / len(counts)
    if shares.explained.max() < chdtri(1, risk):  # even if traffic varied by chance alone
        return {}
    volumes = _Fit(np.sqrt(counts + 3 / 8), np.where(watched, 4.0, 0), weekdays, shapes)

    settled = firsts - starts[:, None] >= LEAST_DAYS
    # Sudden steps too near either end compete, so that no other is taken for one of them.
    best = (shares.explained * np.where(gradual, settled * SLOPE_HANDICAP, 1)).argmax(axis=1)
    rows = np.arange(len(counts))
    lasting = settled[rows, best] & (len(days) - firsts[best] >= LEAST_DAYS) & shares.holds(best)
    daily = (counts * watched).sum(axis=1) / np.maximum(watched.sum(axis=1), 1)
    significant = shares.chance(best, daily) < risk
    found = rows[lasting & significant & (volumes.chance(best, daily) < VOLUME_RISK)].tolist()
    return {row: Step(int(firsts[best[row]]), bool(gradual[best[row]])) for row in found}


def find_stark_steps(
    counts: Longs, totals: Longs, weekdays: Longs, starts: Longs
) -> dict[int, Step]:
    """Steps from next to nothing or to it. They need no estimate of noise, and so fewer days."""
    steps = {}
    for row in np.flatnonzero(counts.sum(axis=1) >= LEAST_MISSED).tolist():
        start = int(starts[row])
        own, everyone, days = counts[row, start:], totals[row, start:], weekdays[start:]
        is_present = own / everyone > 2 * ABSENT * np.sort(own / everyone)[-LEAST_DAYS:].min()
        flips = np.flatnonzero(np.diff(is_present)) + 1
        if len(flips) != 1:
            continue
        # Only weekdays that are on both sides, or a weekend would be a step.
        is_later = np.arange(len(own)) >= flips[0]
        paired = np.isin(days, np.intersect1d(days[is_later], days[~is_later]))
        high, low = paired & is_present, paired & ~is_present
        if min(high.sum(), low.sum()) < LEAST_DAYS:
            continue
        missed = own[high].sum() * min(
            everyone[low].sum() / everyone[high].sum(), low.sum() / high.sum()
        )
        if min(missed, own[high].sum()) >= LEAST_MISSED and own[low].sum() <= ABSENT * missed:
            steps[row] = Step(start + int(flips[0]), False)
    return steps


class _Fit:
    """Weighted least squares of each row on a level for each weekday and each shape in turn.

    The methods take the number of one shape for each row.
    """

    def __init__(self, values: Floats, weights: Floats, weekdays: Longs, shapes: Floats) -> None:
        self.weights, self.weekdays, self.shapes = weights, weekdays, shapes
        self.rows = np.arange(len(values))
        self.is_weekday = weekdays[:, None] == np.arange(WEEK)
        self.weekday_weights = weights @ self.is_weekday
        self.values = self._off_weekday(values)
        information = weights @ shapes.T**2
        for days, total in zip(self.is_weekday.T, self.weekday_weights.T, strict=True):
            information -= ratio((weights[:, days] @ shapes.T[days]) ** 2, total[:, None])
        self.heights = ratio((weights * self.values) @ shapes.T, information)
        self.explained = self.heights**2 * information  # of the sum of squares

    def chance(self, chosen: Longs, daily: Floats) -> Floats:
        """The two-sided p-value."""
        fitted = (self.weekday_weights > 0).sum(axis=1) + 1
        freedom = np.maximum((self.weights > 0).sum(axis=1) - fitted, 1)
        noise = inflation(self._residuals(chosen) * np.sqrt(self.weights), freedom, daily)
        return 2 * stdtr(freedom, -np.sqrt(self.explained[self.rows, chosen] / noise))

    def holds(self, chosen: Longs) -> Flags:
        """Whether each of the last days is nearer the new level than the old."""
        moved = self.heights[self.rows, chosen, None] * self.shapes[chosen]
        nearer = self._residuals(chosen) * moved > -(moved**2) / 2
        return nearer[:, -LEAST_DAYS:].sum(axis=1) == LEAST_DAYS

    def _residuals(self, chosen: Longs) -> Floats:
        heights = self.heights[self.rows, chosen, None]
        return self.values - heights * self._off_weekday(self.shapes[chosen])

    def _off_weekday(self, values: Floats) -> Floats:
        """Less the mean of the same weekday, and 0 on the days that are not watched."""
        means = ratio((self.weights * values) @ self.is_weekday, self.weekday_weights)
        return (values - means[:, self.weekdays]) * (self.weights > 0)


def _shapes(days: Longs) -> tuple[Floats, Longs, Flags]:
    """A row for each candidate step; its first day; and whether it is a slope from that day on."""
    firsts = np.concatenate([days, days[: max(len(days) - LEAST_SLOPE + 1, 0)]])
    gradual = np.arange(len(firsts)) >= len(days)
    elapsed = np.maximum(days - firsts[:, None] + 1.0, 0)
    return np.where(gradual[:, None], elapsed / len(days), elapsed > 0), firsts, gradual
