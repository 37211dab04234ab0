"""What the sessions of a profile did in a period."""

from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

import polars as pl
from polars import col

from profiling.core.profiles import CORE_WEIGHT
from profiling.core.totals import shelves
from profiling.queries.profile_share import Share
from profiling.queries.totals import Totals
from profiling.queries.traffic import Traffic, by_day
from profiling.queries.traits import Traits


class Behaviour:
    def __init__(self, share: Share) -> None:
        self.share, self.totals = share, share.shares.totals
        self.leaves = [leaf.number for leaf in share.leaves]

    @cached_property
    def traffic(self) -> Traffic:
        return Traffic.of(self.totals.rows(shelves.TRAFFIC, self.leaves))

    @cached_property
    def traits(self) -> Traits:
        return Traits(self.totals, self.leaves)

    @cached_property
    def pages(self) -> pl.DataFrame:
        """Each page with its counts, and the share of the sessions that opened it."""
        rows = self.totals.sums(shelves.OPENED, self.leaves)
        return rows.with_columns(
            url=self.totals.word("page"), share=col("sessions") / self.share.sessions
        )

    def distinctive_pages(self) -> pl.DataFrame:
        """Its pages, first those that it opens most beyond what all other sessions do."""
        site = self.totals.under(None).sums(shelves.PAGES).select("page", everyone="sessions")
        others = max(1, self.share.shares.sessions - self.share.sessions)
        rows = self.pages.join(site, on="page", maintain_order="left")
        rows = rows.with_columns(others=(col("everyone") - col("sessions")) / others)
        return rows.sort(col("share") - col("others"), descending=True, maintain_order=True)

    def ends(self, end: str) -> pl.DataFrame:
        """The pages with "entries", or those with "exits", most first."""
        rows = self.pages.filter(col(end) > 0).select("url", sessions=end)
        rows = rows.with_columns(share=col("sessions") / col("sessions").sum())
        return rows.sort("sessions", descending=True, maintain_order=True)

    def daily_before(self) -> list[int]:
        """Its sessions on each day of the period before, if the logs allow the comparison."""
        if not self.totals.period.is_comparable:
            return []
        before = self.totals.before
        rows = before.daily(shelves.TRAFFIC, self.leaves)
        return by_day(rows, "sessions", before.period.logged_days)

    def members(self) -> pl.DataFrame:
        return _described(self.totals, self.totals.daily(shelves.MEMBERS, self.leaves))


def _described(totals: Totals, members: pl.DataFrame) -> pl.DataFrame:
    weight = col("weight") / shelves.WEIGHT_SCALE
    return members.with_columns(
        time=pl.from_epoch("start").dt.replace_time_zone("UTC"),
        weight=weight,
        is_core=weight > CORE_WEIGHT,
        entry=totals.word("entry"),
        exit=totals.word("exit"),
    )


def compared_pages(one: Behaviour, other: Behaviour) -> pl.DataFrame:
    """The pages of either profile, first those that tell the two apart."""
    left, right = one.pages.select("url", one="share"), other.pages.select("url", other="share")
    rows = left.join(right, on="url", how="full", coalesce=True).fill_null(0)
    rows = rows.with_columns(gap=(col("one") - col("other")).abs())
    return rows.sort("gap", "url", descending=[True, False])


def placing_of(totals: Totals, day: date, visitor: int, start: int) -> dict[str, Any] | None:
    """A session's profile and weight, as they were counted."""
    members = replace(totals, period=totals.period.between(day, day)).daily(shelves.MEMBERS)
    found = _described(totals, members.filter(visitor=visitor, start=start))
    return found.row(0, named=True) if len(found) else None
