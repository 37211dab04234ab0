"""A bounded sample of recent days.

Changes are judged by counting all these days with today's profiles, so that nothing the network
does (finding a profile late, merging two, reshaping one) can pass for a change in traffic.
"""

from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np

from profiling.core.arrays import Ints, Longs
from profiling.core.sessions.table import Sessions
from profiling.core.streams.prototypes import Pages, Prototypes
from profiling.core.vocabulary import Vocabulary

DAYS = 56
SAMPLE = 4000  # sessions of each day
UNSURE = -1  # in place of a row: the session must be compared with the prototypes again


@dataclass
class Window:
    """Days with sessions, oldest first. `offsets` and `views` hold the sample, day after day."""

    days: Longs = field(default_factory=lambda: np.zeros(0, np.int64))  # ordinals
    totals: Longs = field(default_factory=lambda: np.zeros(0, np.int64))
    offsets: Longs = field(default_factory=lambda: np.zeros(1, np.int64))
    views: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    vocabulary: Vocabulary = field(default_factory=Vocabulary)

    def __post_init__(self) -> None:
        # Few profiles change their pages in a day, so most sessions stay where they were counted.
        self._counted_with: list[Pages] = []
        self._rows = np.full(len(self.offsets) - 1, UNSURE)

    @property
    def sampled(self) -> Longs:
        """Sessions of each day."""
        return np.minimum(self.totals, SAMPLE)

    def numbered(self, sessions: Sessions) -> Sessions:
        """The same sessions, with the window's numbers for their pages."""
        if len(self.vocabulary) > 2 * len(self.views):
            self.prune()
        pages = self.vocabulary.renumber(sessions.pages, sessions.urls)
        return replace(sessions, urls=self.vocabulary.words, pages=pages)

    def add(self, day: date, sessions: Sessions) -> None:
        """Move on to a day, given its `numbered` sessions."""
        dropped = self.sampled[: -(DAYS - 1)].sum()  # the sessions of the day that makes room
        self.days = np.append(self.days, day.toordinal())[-DAYS:]
        self.totals = np.append(self.totals, len(sessions))[-DAYS:]
        size = self.sampled[-1]
        added = sessions.take(np.arange(size) * len(sessions) // size)
        start, end = self.offsets[dropped], self.offsets[-1]
        self.offsets = np.append(self.offsets[dropped:-1], end + added.offsets)
        self.offsets -= start
        self.views = np.append(self.views[start:], added.pages)
        self._rows = np.append(self._rows[dropped:], np.full(size, UNSURE))

    def prune(self) -> None:
        """Forget the pages that no sampled session opened."""
        urls, self.vocabulary = self.vocabulary.words, Vocabulary()
        self.views = self.vocabulary.renumber(self.views, urls)

    def count(self, prototypes: Prototypes) -> Longs:
        """Sampled sessions, with a row for each prototype and a column for each day."""
        rows = self._still_placed(prototypes)
        unsure = np.flatnonzero(rows == UNSURE)
        rows[unsure], tied = prototypes.place(self.offsets, self.views, unsure)
        size = len(prototypes.pages)
        days = np.split(rows, self.sampled.cumsum()[:-1])
        counts = np.stack([np.bincount(day, minlength=size)[:size] for day in days], axis=1)
        rows[unsure[tied]] = UNSURE  # the order of the prototypes decides, and may change
        self._rows, self._counted_with = rows, prototypes.pages
        return counts

    def _still_placed(self, prototypes: Prototypes) -> Longs:
        """Each session's row, but UNSURE if its prototype has gone or a new one may be nearer."""
        now = {pages: row for row, pages in reversed(list(enumerate(prototypes.pages)))}
        moved = [now.get(pages, UNSURE) for pages in self._counted_with]
        # The row after the last means "no profile", and UNSURE, being -1, picks itself.
        rows = np.array([*moved, len(prototypes.pages), UNSURE]).take(self._rows)
        if newcomers := now.keys() - self._counted_with:
            views = np.flatnonzero(prototypes.telling_pages(newcomers).take(self.views))
            rows[np.searchsorted(self.offsets, views, side="right") - 1] = UNSURE
        return rows
