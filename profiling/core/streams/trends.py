"""The tracker day by day: each day's profiles, their shares, and what changed."""

from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from profiling.core.naming import name_profiles
from profiling.core.profiles import Profile
from profiling.core.sessions.table import Sessions
from profiling.core.streams.appraisal import LEAST_SESSIONS
from profiling.core.streams.cells import FAIR_MATCH
from profiling.core.streams.changes import (
    GONE,
    WEEK,
    Change,
    History,
    Story,
    faded_away,
    judge_step,
)
from profiling.core.streams.prototypes import Prototypes
from profiling.core.streams.settings import LEAST_MEMORY, MEMORY_DAYS
from profiling.core.streams.steps import find_steps
from profiling.core.streams.tracker import Tracker
from profiling.core.streams.window import Window


@dataclass(frozen=True)
class Sighting:
    """A profile at the end of a day."""

    profile: Profile
    sessions: int  # on that day
    is_current: bool  # if not, it has faded, but it had sessions or a change
    change: Change | None  # noticed on that day


@dataclass
class Trends:
    """A tracker whose memory is set in days, and what it needs to tell change from chance."""

    memory_days: int = MEMORY_DAYS
    tracker: Tracker = field(default_factory=Tracker)
    window: Window = field(default_factory=Window)
    stories: dict[int, Story] = field(default_factory=dict)

    def learn_day(self, day: date, sessions: Sessions, complete: bool = True) -> list[Sighting]:
        """Learn the next day that has sessions.

        Part of a day is not judged for changes, since the morning's visitors are not the evening's.
        """
        sessions = self.window.numbered(sessions)
        self.window.add(day, sessions)
        daily = float(self.window.totals[-WEEK:].mean())
        self.tracker.set_memory(max(self.memory_days * daily, LEAST_MEMORY))
        self.tracker.learn_many(sessions)

        current = self.tracker.profiles(named=False)
        stored = self.tracker.stored_profiles(named=False)
        first_sight = Story(day.toordinal())
        self.stories = {p.id: self.stories.get(p.id, first_sight) for p in current + stored}
        known = _named(current + _distinct(stored, current))
        prototypes = Prototypes((p.prototypes[0] for p in known), self.window.vocabulary)
        changes = self._find_changes(known, prototypes) if complete and known else {}
        for number, change in changes.items():
            self.stories[number] = self.stories[number].after(change)

        sightings = []
        for row, (profile, count) in enumerate(zip(known, prototypes.count(sessions), strict=True)):
            is_current = row < len(current) and not self._is_gone(profile, count)
            if is_current or count or profile.id in changes:
                sightings.append(Sighting(profile, count, is_current, changes.get(profile.id)))
        return sightings

    def _is_gone(self, profile: Profile, sessions: int) -> bool:
        """A large profile takes weeks to decay in the network, long after its traffic stopped."""
        usual = max(profile.sessions / self.memory_days, LEAST_SESSIONS)
        return self.stories[profile.id].kind == GONE and sessions < usual

    def _find_changes(self, known: list[Profile], prototypes: Prototypes) -> dict[int, Change]:
        """By profile id. Each is watched from its latest change on."""
        window, stories = self.window, [self.stories[profile.id] for profile in known]
        counts = window.count(prototypes)
        shares = counts / window.sampled
        starts = np.searchsorted(window.days, [story.since for story in stories])
        steps = find_steps(counts, window.sampled, window.totals, window.days % WEEK, starts)
        changes = {}
        for row, start in enumerate(starts.tolist()):
            history = History(window.days[start:], shares[row, start:], window.totals[start:])
            change = faded_away(stories[row], history)
            if not change and (step := steps.get(row)):
                change = judge_step(stories[row], history, step.day - start, step.gradual)
            if change:
                changes[known[row].id] = change
        return changes


def _named(profiles: list[Profile]) -> list[Profile]:
    """With names that tell them all apart."""
    names = name_profiles([profile.urls for profile in profiles])
    return [replace(profile, name=name) for profile, name in zip(profiles, names, strict=True)]


def _distinct(stored: list[Profile], current: list[Profile]) -> list[Profile]:
    """The stored profiles whose place no other has taken."""
    taken = [set(profile.prototypes[0]) for profile in current]
    distinct = []
    for profile in stored:
        pages = set(profile.prototypes[0])
        if all(len(pages & other) <= FAIR_MATCH * max(len(pages), len(other)) for other in taken):
            distinct.append(profile)
            taken.append(pages)
    return distinct
