"""One profile with its sessions in a period."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from profiling import wording
from profiling.core.facts.dimensions import NO_PROFILE, UNASSIGNED
from profiling.core.profiles import main_pages
from profiling.models.runs import Profile
from profiling.queries.comparing import growth, growth_is_chance, ratio, shift, shift_is_chance
from profiling.queries.traffic import thinned

if TYPE_CHECKING:
    from profiling.queries.shares import Shares

LISTED_PAGES = 3
LONGEST_URL = 60


@dataclass(eq=False)
class Share:
    """A profile in a period. Number 0, which has no `profile`, is the sessions that fit none."""

    shares: Shares = field(repr=False)
    profile: Profile | None
    daily: NDArray[np.int64]
    sessions_compared: int  # those of the hours that the period before has too
    sessions_before: int
    parent: Share | None = field(default=None, repr=False)
    children: list[Share] = field(default_factory=list, repr=False)

    @property
    def number(self) -> int:
        return self.profile.number if self.profile else UNASSIGNED

    @property
    def title(self) -> str:
        return self.profile.title if self.profile else NO_PROFILE

    @property
    def colour(self) -> int | None:
        return self.profile.colour if self.profile else None

    @property
    def kind(self) -> str:
        return self.profile.kind if self.profile else ""

    @property
    def main_urls(self) -> list[str]:
        return main_pages(self.profile.urls)[:LISTED_PAGES] if self.profile else []

    @property
    def pages(self) -> str:
        return ", ".join(wording.shorten(url, LONGEST_URL) for url in self.main_urls)

    @property
    def portrait(self) -> str:
        leaves = [leaf.number for leaf in self.leaves]
        return self.shares.portraits.of(leaves, self.profile.urls if self.profile else {})

    @cached_property
    def sessions(self) -> int:
        return int(self.daily.sum())

    @property
    def visitors(self) -> int:
        return self.shares.visitors_of(self)

    @property
    def share(self) -> float | None:
        return ratio(self.sessions, self.shares.sessions)

    @property
    def shift(self) -> float | None:
        return shift(self.share, ratio(self.sessions_before, self.shares.sessions_before))

    @property
    def shift_is_chance(self) -> bool:
        """As "What changed?" has it. That is for all sessions, so a part gets a plain test."""
        every = self.shares
        if not every.selection.filters:
            return (self.number, (self.shift or 0) > 0) not in every.changes.moves
        return shift_is_chance(
            self.sessions, every.sessions, self.sessions_before, every.sessions_before
        )

    @property
    def growth_is_chance(self) -> bool:
        return growth_is_chance(self.sessions_compared, self.sessions_before)

    @property
    def growth(self) -> float | None:
        is_comparable = self.shares.selection.is_comparable
        return growth(self.sessions_compared, self.sessions_before) if is_comparable else None

    @property
    def trend(self) -> list[float]:
        period = self.shares.selection.period
        days = zip(period.logged_days, self.daily.tolist(), strict=True)
        return [] if period.is_brief else thinned([n for day, n in days if day not in period.gaps])

    @property
    def ancestors(self) -> list[Share]:
        return [*self.parent.ancestors, self.parent] if self.parent else []

    def walk(self) -> Iterator[Share]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def leaves(self) -> list[Share]:
        return [below for below in self.walk() if not below.children]
