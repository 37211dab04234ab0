"""All the changes in a table of daily counts, with a row for each series and a column a day."""

from collections.abc import Iterator

import numpy as np

from profiling.core.arrays import Longs
from profiling.core.changes.bursts import find_bursts
from profiling.core.changes.kinds import (
    LEAST_SHARE,
    Change,
    History,
    Story,
    faded_away,
    judge_step,
)
from profiling.core.changes.steps import find_stark_steps, find_steps
from profiling.core.durations import WEEK

WINDOW = 56  # logged days
SHORT_WINDOW = 28  # with fewer days, the weekly rhythm is known too poorly for the t test alone
LEAST_SESSIONS = 20  # in a window; no test passes with fewer


def find_changes(days: Longs, totals: Longs, counts: Longs) -> list[tuple[int, Change]]:
    """Each with its row. `days` are the ordinals of whole days that have sessions."""
    found, calm, calm_totals = [], counts.copy(), np.tile(totals, (len(counts), 1))
    for row, own in enumerate(counts):
        history = History(days, own, totals)
        for start, stop, around in find_bursts(own, totals):
            change = history.burst(np.arange(start, stop), around)
            if change.after.share >= LEAST_SHARE:
                found.append((row, change))
            # Left in, a burst would pass for a higher level, or hide a real step as noise.
            calm[row, start:stop] = round(change.before.daily)
    calm_totals -= counts - calm
    return found + list(_lasting_changes(days, calm_totals, calm))


def _lasting_changes(days: Longs, totals: Longs, counts: Longs) -> Iterator[tuple[int, Change]]:
    """As they would have been noticed, day after day. A series is watched from its last change."""
    stories = [Story()] * len(counts)
    for end in range(WEEK + 1, len(days) + 1):
        window = slice(max(end - WINDOW, 0), end)
        recent, when, everyone = counts[:, window], days[window], totals[:, window]
        is_large = (recent >= LEAST_SHARE * everyone).sum(axis=1) >= 3
        rows = np.flatnonzero(is_large & (recent.sum(axis=1) >= LEAST_SESSIONS))
        if not len(rows):
            continue
        starts = when.searchsorted([stories[row].since for row in rows])
        steps = find_steps(recent[rows], everyone[rows], when % WEEK, starts)
        if end < SHORT_WINDOW:
            steps = find_stark_steps(recent[rows], everyone[rows], when % WEEK, starts) | steps
        for place, (row, start) in enumerate(zip(rows.tolist(), starts.tolist(), strict=True)):
            history = History(when[start:], recent[row, start:], everyone[row, start:])
            change = faded_away(stories[row], history)
            if not change and (step := steps.get(place)):
                change = judge_step(stories[row], history, step.day - start, step.gradual)
            if change:
                stories[row] = Story.after(change)
                yield row, change
