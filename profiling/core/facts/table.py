"""Some sessions with their page views, and the ways to count them.

Grouping is `np.bincount` over a column's codes, which takes a fraction of the time of a group-by
with a count of distinct visitors.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from profiling.core.arrays import Flags, Longs
from profiling.core.patterns import matches
from profiling.core.sessions.stored import coded
from profiling.core.sessions.table import Sessions

Codes = NDArray[Any]
"""Small numbers from 0, each of which stands for a value."""
NO_PAGE = -1


class Facts:
    """`sessions` has a row for each session, and `views` the page views of each in turn.

    A session has a day, start, hour, visitor, visitor_number, returning, channel, source, campaign,
    device, entry, exit, views and seconds. Under a run it also has a profile and a weight.
    """

    def __init__(self, sessions: pl.DataFrame, views: Callable[[], pl.DataFrame]) -> None:
        self.sessions, self._views = sessions, views
        self._codes: dict[str, Codes] = {}

    def __len__(self) -> int:
        return len(self.sessions)

    @cached_property
    def views(self) -> pl.DataFrame:
        """Page and is_first_open. Most figures need none, so they are picked only if asked for."""
        return self._views()

    def codes(self, column: str) -> Codes:
        """A column of the sessions as numbers."""
        if column not in self._codes:
            self._codes[column] = self.sessions[column].to_physical().to_numpy()
        return self._codes[column]

    @cached_property
    def pages(self) -> Codes:
        """The code of each page view's page."""
        return self.views["page"].to_physical().to_numpy()

    @cached_property
    def offsets(self) -> Longs:
        """Where each session's page views begin, and where the last one's end."""
        offsets = np.zeros(len(self) + 1, np.int64)
        np.cumsum(self.codes("views"), out=offsets[1:])
        return offsets

    def filter(self, keep: Flags) -> Facts:
        if keep.all():
            return self
        return Facts(self.sessions.filter(keep), lambda: self.views.filter(self.spread(keep)))

    def between(self, column: str, low: int, high: int) -> Facts:
        """From `low` to before `high` in a column that is in order: day or start. Copies no row."""
        start, end = self.sessions[column].to_physical().search_sorted(pl.Series([low, high]))
        lengths = self.sessions["views"]
        skipped, kept = int(lengths[:start].sum()), int(lengths[start:end].sum())
        return Facts(self.sessions[start:end], lambda: self.views[skipped : skipped + kept])

    def spread(self, by_session: NDArray[Any]) -> NDArray[Any]:
        """Each session's value, for each of its page views."""
        return by_session.repeat(self.codes("views"))

    def owners(self, views: Longs) -> Longs:
        """The sessions that some page views are in."""
        return self.offsets.searchsorted(views, side="right") - 1

    def views_of(self, pattern: str) -> Flags:
        """Which page views are of a page, or of the pages that fit a pattern with `*`."""
        return fits(self.views["page"], pattern)

    def opened(self, pattern: str) -> Flags:
        """Which sessions have such a page view."""
        found = np.zeros(len(self), np.bool_)
        views = self.views_of(pattern)
        if 8 * np.count_nonzero(views) > len(self):  # then a search for each is the slower way
            return np.logical_or.reduceat(views, self.offsets[:-1])
        found[self.owners(np.flatnonzero(views))] = True
        return found

    @cached_property
    def _sessions_of_visitors(self) -> Longs:
        numbers = self.codes("visitor_number")
        return np.bincount(numbers - numbers.min()) if len(self) else np.zeros(0, np.int64)

    @cached_property
    def visitors(self) -> int:
        return int(np.count_nonzero(self._sessions_of_visitors))

    @property
    def most_by_one_visitor(self) -> int:
        return int(self._sessions_of_visitors.max(initial=0))

    @cached_property
    def _repeats(self) -> Longs:
        """The sessions of visitors who have several here. Only these can be counted twice."""
        if self.visitors == len(self):
            return np.zeros(0, np.int64)
        numbers = self.codes("visitor_number")
        return np.flatnonzero((self._sessions_of_visitors > 1).take(numbers - numbers.min()))

    def count(self, groups: Codes, size: int = 0) -> dict[str, Longs]:
        """Sessions and visitors by code, given each session's code."""
        sessions, repeats = np.bincount(groups, minlength=size), self._repeats
        again = _repeated(groups[repeats], self.codes("visitor_number")[repeats], len(sessions))
        return {"sessions": sessions, "visitors": sessions - again}

    def count_pages(self, visitors: bool = True) -> dict[str, Longs]:
        """Page views, sessions and perhaps visitors, by the code of the page."""
        is_first = self.views["is_first_open"].to_numpy()
        views = np.bincount(self.pages)
        sessions = views - np.bincount(self.pages[~is_first], minlength=len(views))
        counts = {"page_views": views, "sessions": sessions}
        if visitors:
            rows, lengths = self._view_rows(self._repeats)
            numbers = self.codes("visitor_number")[self._repeats].repeat(lengths)
            once = is_first[rows]
            again = _repeated(self.pages[rows[once]], numbers[once], len(views))
            counts["visitors"] = sessions - again
        return counts

    def _view_rows(self, sessions: Longs) -> tuple[Longs, Codes]:
        """The page views of some sessions, and how many each has."""
        lengths = self.codes("views")[sessions]
        if not len(sessions):
            return sessions, lengths
        shifts = self.offsets[sessions] - (lengths.cumsum() - lengths)
        return shifts.repeat(lengths) + np.arange(lengths.sum()), lengths

    def stops(self) -> tuple[Codes, Longs]:
        """The pages that each session moved to, as a reload is no move, and their `offsets`."""
        moved = np.ones(len(self.pages), np.bool_)
        np.not_equal(self.pages[1:], self.pages[:-1], out=moved[1:])
        moved[self.offsets[:-1]] = True
        reloads = np.bincount(self.owners(np.flatnonzero(~moved)) + 1, minlength=len(self) + 1)
        return self.pages[moved].view(np.int32), self.offsets - reloads.cumsum()

    def to_sessions(self) -> Sessions:
        """As miners take them."""
        urls = coded(self.views["page"])
        starts, visitors = (self.codes(name).copy() for name in ("start", "visitor"))
        return Sessions(urls.values.to_list(), self.offsets, urls.codes, starts, visitors)


def _repeated(groups: Codes, visitors: Codes, size: int) -> Longs:
    """For each group, its rows less its distinct visitors."""
    pairs = groups.astype(np.int64) << 32 | visitors
    pairs.sort()
    return np.bincount(pairs[1:][pairs[1:] == pairs[:-1]] >> 32, minlength=size)


def texts(codes: Codes) -> pl.Series:
    """What codes of a categorical column stand for."""
    return pl.Series(codes, dtype=pl.UInt32).cat.to(pl.Categorical()).cast(pl.String)


def fits(pages: pl.Series, pattern: str) -> Flags:
    """A pattern with `*` ignores capitals, as in the rules. Any other text is one exact page."""
    if "*" not in pattern:
        return (pages == pattern).to_numpy()
    codes = pages.to_physical().to_numpy()
    fitting = np.zeros(codes.max(initial=0) + 1, np.bool_)
    fitting[codes] = True
    used = np.flatnonzero(fitting)
    fitting[used] = matches(texts(used), [pattern]).to_numpy()
    return fitting[codes]
