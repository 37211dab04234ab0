"""What a step in a profile's share means to the site's admin."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

NEW, GROWING, FADING, GONE, BACK = "new", "growing", "fading", "gone", "back"

WEEK = 7
LEAST_ODDS = 1.5  # the factor by which a profile must move against the other sessions
LEAST_VOLUME = 1.25  # and in sessions a day, or it is only the others that moved
LEAST_SHARE = 0.005  # on the higher side of the step
ABSENT = 0.1  # of the level on the other side of the step
REPEAT_AFTER = 28  # days; until then, more of the same is one change
LONG_KNOWN = 14  # days
LEAST_MISSED = 30  # sessions at the old share, so that none means under a tenth of it


class Level(NamedTuple):
    share: float
    daily: float  # sessions


class Story(NamedTuple):
    """When a profile was first reported, and its latest change. Days are ordinals."""

    known: int
    kind: str = ""
    since: int = 0
    share_before: float = 0.0

    def after(self, change: "Change") -> "Story":
        return Story(self.known, change.kind, change.since.toordinal(), change.before.share)


class History(NamedTuple):
    """One profile's days since its latest change."""

    days: NDArray[np.int64]
    shares: NDArray[np.float64]
    totals: NDArray[np.int64]

    def levels(self, earlier: slice, later: slice) -> tuple[Level, Level]:
        """The levels of two stretches, the earlier one's over the same weekdays as the later."""
        alike = (self.days[later, None] - self.days[earlier]) % WEEK == 0
        paired = alike.any(axis=1)
        # A row for each later day, which takes the mean of the earlier days of its weekday.
        means = alike[paired] / alike[paired].sum(axis=1, keepdims=True)
        sessions = self.shares * self.totals
        before = _level(means @ sessions[earlier], means @ self.totals[earlier])
        return before, _level(sessions[later][paired], self.totals[later][paired])


@dataclass(frozen=True)
class Change:
    kind: str
    since: date
    before: Level
    after: Level


def judge_step(story: Story, history: History, step: int, gradual: bool) -> Change | None:
    """None for a step that is too small to matter, or that was told already."""
    before, after = history.levels(slice(step), slice(-WEEK if gradual else step, None))
    since = int(history.days[step])
    if max(before.share, after.share) < LEAST_SHARE:
        return None
    if _rises(before, after):
        kind = _kind_of_rise(story, since, before.share <= ABSENT * after.share)
    elif _rises(after, before) and story.kind != GONE:
        kind = GONE if after.share <= ABSENT * before.share and not gradual else FADING
    else:
        return None
    if kind == story.kind and since - story.since < REPEAT_AFTER:
        return None
    return Change(kind, date.fromordinal(since), before, after)


def faded_away(story: Story, history: History) -> Change | None:
    """The end of a fading profile: its last step may be too small to see, but the fall was real."""
    if story.kind != FADING:
        return None
    present = np.flatnonzero(history.shares > ABSENT / 2 * story.share_before)
    end = int(present.max(initial=0)) + 1
    missed = story.share_before * history.totals[end:].sum()
    if len(history.days) - end < WEEK or missed < LEAST_MISSED:
        return None
    before, after = history.levels(slice(end), slice(end, None))
    return Change(GONE, date.fromordinal(history.days[end]), before, after)


def _kind_of_rise(story: Story, since: int, from_nothing: bool) -> str:
    if story.kind == GONE:
        return BACK
    if not from_nothing or story.kind in (NEW, GROWING, BACK):
        return GROWING
    return BACK if story.kind or since - story.known >= LONG_KNOWN else NEW


def _rises(low: Level, high: Level) -> bool:
    odds = high.share * (1 - low.share) > LEAST_ODDS * low.share * (1 - high.share)
    return odds and high.daily > LEAST_VOLUME * low.daily


def _level(own: NDArray[np.float64], everyone: NDArray[np.number]) -> Level:
    return Level(float(own.sum() / max(everyone.sum(), 1)), float(own.sum() / max(len(own), 1)))
