"""Reading daily totals for any range of days."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl
from django.db.models import BooleanField, Case, ExpressionWrapper, F, Q, QuerySet, When
from polars import col

from profiling.core.totals import shelves
from profiling.core.totals.parts import Shards
from profiling.core.totals.shelves import Columns, Shelf, Trait
from profiling.core.totals.sums import add_up
from profiling.core.totals.visits import Visits
from profiling.models.dashboard import TotalsBlock, TotalsPart, TotalsVocabulary
from profiling.models.runs import Profile, Run
from profiling.models.sites import Site
from profiling.queries.period import Period
from profiling.queries.runs import chosen_run, finished_runs

Only = Sequence[int] | None
"""The profiles or the pages whose rows are wanted, whichever is a shelf's first key; or all."""


def live_blocks(site: Site) -> QuerySet[TotalsBlock]:
    return site.totals.filter(is_live=True, version=shelves.VERSION)


def shown_run(site: Site, asked: str | None) -> Run | None:
    """The run asked for, or the newest that is counted: a new one must not blank the pages."""
    counted = finished_runs(site).filter(pk__in=live_blocks(site).values("run"))
    return (None if asked else counted.first()) or chosen_run(site, asked)


def vocabulary_of(site: Site) -> list[str]:
    words = TotalsVocabulary.objects.filter(site=site).values_list("words", flat=True)
    return words.first() or [""]


def used_words(site: Site) -> set[int]:
    everything = Totals(site, Period(date.min, date.max, site.zone))
    referrers = everything.rows(shelves.TRAITS).filter(trait=Trait.REFERRER.value)["value"]
    return {*everything.rows(shelves.PAGES)["page"].unique(), *referrers.unique()}


def stored_visits(site: Site, digest: str) -> Visits:
    """Those of one of the site's own blocks, live or not."""
    parts = TotalsPart.objects.filter(block__in=site.totals.filter(run=None, digest=digest))

    def rows(shelf: Shelf) -> Columns:
        own = parts.filter(shelf=shelf.name)
        return shelf.unpack(own.values_list("daily", flat=True), daily=True)

    return Visits(rows(shelves.VISITS), rows(shelves.VISITED))


@dataclass(frozen=True)
class Totals:
    """A period's totals: under a run's profiles, or of the whole site. Each read is one query."""

    site: Site
    period: Period
    run: Run | None = None
    _shared: dict[str, pl.Series] = field(default_factory=dict, compare=False)  # with its copies

    @property
    def before(self) -> Totals:
        return replace(self, period=self.period.previous)

    def under(self, run: Run | None) -> Totals:
        return replace(self, run=run)

    def are_counted(self) -> bool:
        return live_blocks(self.site).filter(run=self.run).exists()

    def daily(self, shelf: Shelf, only: Only = None) -> pl.DataFrame:
        """The rows of each day, in an order that does not depend on when they were counted."""
        parts = sorted(self._parts(shelf, only).values_list("block__first_day", "shard", "daily"))
        rows = shelf.unpack((data for *_, data in parts), daily=True)
        return pl.DataFrame(self._wanted(shelf, rows, only))

    def rows(self, shelf: Shelf, only: Only = None) -> pl.DataFrame:
        """`columns` as a frame."""
        return pl.DataFrame(self.columns(shelf, only))

    def sums(self, shelf: Shelf, only: Only = None) -> pl.DataFrame:
        """A row for each key, in order of key. The profiles in `only` are added together."""
        keys = shelf.keys[1:] if shelf.sharded_by == "profile" else shelf.keys
        return pl.DataFrame(add_up(self.columns(shelf, only), keys, shelf.counts))

    def columns(self, shelf: Shelf, only: Only = None) -> Columns:
        """Rows that add up to the period's totals. Only blocks at its ends are read by day."""
        inside = Q(block__first_day__gte=self.period.first, block__last_day__lte=self.period.last)
        summed = inside & Q(block__first_day__lt=F("block__last_day"))
        parts = self._parts(shelf, only).values_list(
            ExpressionWrapper(summed, BooleanField()),
            Case(When(summed, then="whole"), default="daily"),
        )
        whole = shelf.unpack((data for is_whole, data in parts if is_whole), daily=False)
        ends = shelf.unpack((data for is_whole, data in parts if not is_whole), daily=True)
        whole, ends = self._wanted(shelf, whole, only), self._wanted(shelf, ends, only)
        return {name: np.append(whole[name], ends[name]) for name in whole}

    @property
    def words(self) -> pl.Series:
        if "words" not in self._shared:
            self._shared["words"] = pl.Series(vocabulary_of(self.site), dtype=pl.String)
        return self._shared["words"]

    def word(self, column: str) -> pl.Expr:
        """The URL or referrer that a column numbers."""
        return pl.lit(self.words).gather(col(column), null_on_oob=True).fill_null("")

    @cached_property
    def _all_parts(self) -> QuerySet[TotalsPart]:
        touched = Q(last_day__gte=self.period.first, first_day__lte=self.period.last, run=self.run)
        return TotalsPart.objects.filter(block__in=live_blocks(self.site).filter(touched))

    @cached_property
    def _shards(self) -> Shards:
        leaves = Profile.objects.filter(run=self.run, is_leaf=True)
        return Shards(dict(leaves.values_list("number", "sessions")))

    def _parts(self, shelf: Shelf, only: Only) -> QuerySet[Any]:
        if only is None or not shelf.sharded_by:
            return self._all_parts.filter(shelf=shelf.name)
        shards = self._shards.of(shelf.sharded_by, np.array(only))
        return self._all_parts.filter(shelf=shelf.name, shard__in=set(shards.tolist()))

    def _wanted(self, shelf: Shelf, rows: Columns, only: Only) -> Columns:
        keys = rows[shelf.keys[0]]
        kept = np.ones(len(keys), np.bool_) if only is None else np.isin(keys, only)
        if "day" in rows:
            first, last = self.period.first.toordinal(), self.period.last.toordinal()
            kept &= (first <= rows["day"]) & (rows["day"] <= last)
        return rows if kept.all() else {name: column[kept] for name, column in rows.items()}
