"""How pages were used in a period."""

from functools import cached_property
from typing import Any

import polars as pl
from polars import col

from profiling.core.totals import shelves
from profiling.core.totals.shelves import Side
from profiling.queries.comparing import growth_is_chance, ratio
from profiling.queries.shares import Shares
from profiling.queries.totals import Totals
from profiling.queries.traffic import by_day
from profiling.queries.traits import DIRECT

LEFT = "Left the site"


def page_list(totals: Totals) -> pl.DataFrame:
    pages = totals.sums(shelves.PAGES)
    before = totals.before.sums(shelves.PAGES).select("page", before="views", earlier="sessions")
    return pages.join(before, on="page", how="left", maintain_order="left").with_columns(
        url=totals.word("page"),
        is_chance=growth_is_chance(col("sessions").cast(float), col("earlier").cast(float)),
        exit_share=col("exits") / col("sessions"),
        growth=pl.when(totals.period.is_comparable).then(col("views") / col("before") - 1),
    )


class PageUse:
    def __init__(self, totals: Totals, url: str) -> None:
        self.totals = totals
        self.only = [totals.words.index_of(url) or 0]

    def counts(self, totals: Totals) -> dict[str, int]:
        rows = totals.rows(shelves.ONE_PAGE, self.only)
        return rows.select(shelves.PAGE_COUNTS).sum().row(0, named=True)

    def daily_views(self) -> list[int]:
        rows = self.totals.daily(shelves.ONE_PAGE, self.only)
        return by_day(rows, "views", self.totals.period.logged_days)

    def profiles(self, shares: Shares) -> list[dict[str, Any]]:
        rows = shares.totals.sums(shelves.OPENERS, self.only)
        total = int(rows["sessions"].sum())
        return [
            {
                "profile": shares.by_number[number],
                "sessions": sessions,
                "share": sessions / total,
                "reach": ratio(sessions, shares.by_number[number].sessions),
            }
            for number, sessions in rows.select("profile", "sessions").iter_rows()
        ]

    def sources(self) -> pl.DataFrame:
        """Pages of the site and, for sessions that began here, referrers."""
        rows = self._moves.filter(col("side") != Side.AFTER.value)
        referrer = "Arrived: " + col("word").replace("", DIRECT.lower())
        return _named(rows, col("side") == Side.BEFORE.value, referrer)

    def destinations(self) -> pl.DataFrame:
        return _named(self._moves.filter(side=Side.AFTER.value), col("other") > 0, pl.lit(LEFT))

    @cached_property
    def _moves(self) -> pl.DataFrame:
        rows = self.totals.sums(shelves.MOVES, self.only)
        return rows.with_columns(word=self.totals.word("other"))


def _named(moves: pl.DataFrame, is_page: pl.Expr, otherwise: pl.Expr) -> pl.DataFrame:
    return moves.select(
        "views",
        is_page=is_page,
        name=pl.when(is_page).then("word").otherwise(otherwise),
        share=col("views") / col("views").sum(),
    )
