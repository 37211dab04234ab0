"""Searching and sorting a table's rows, whether they are a list, a query set or a data frame."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl
from django.db.models import F, Q, QuerySet

from profiling.views.common.columns import Column, value_at

MOST_VALUES = 15_000  # SQLite takes 32,766 in a statement


@dataclass(frozen=True)
class Arrangement:
    """Keeps the rows that have `words` under one of `keys`. Missing values sort last."""

    words: str
    keys: Sequence[str]
    by: Column | None
    descending: bool
    titled: Sequence[str] = ()  # URLs that count as having the words, as their titles do

    def apply(self, rows: Any) -> Any:
        """Something that can be counted, sliced and iterated."""
        if isinstance(rows, QuerySet):
            return self._query(rows)
        if isinstance(rows, pl.DataFrame):
            return self._frame(rows)
        return self._list(list(rows))

    def _query(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        found: list[Any] = [(f"{key}__icontains", self.words) for key in self.keys]
        found += [(f"{key}__in", self.titled[:MOST_VALUES]) for key in self.keys]
        rows = rows.filter(Q(*found, _connector=Q.OR))
        if self.by is None:
            return rows if rows.ordered else rows.order_by("pk")
        field = F(self.by.sort_key)
        order = field.desc(nulls_last=True) if self.descending else field.asc(nulls_last=True)
        return rows.order_by(order, *rows.query.order_by, "pk")  # or a tie could be on two pages

    def _frame(self, rows: pl.DataFrame) -> "FrameRows":
        if self.keys:
            text = pl.col(self.keys).str.to_lowercase()
            in_text = text.str.contains(self.words.lower(), literal=True)
            in_title = pl.col(self.keys).is_in(pl.Series(self.titled, dtype=pl.String).implode())
            rows = rows.filter(pl.any_horizontal(in_text, in_title))
        plan = rows.lazy()
        if self.by is not None:
            # Ties go by the row's number: a stable sort could not stop after one page's rows.
            numbered = rows.with_row_index("_row").lazy()
            plan = numbered.sort(
                self.by.sort_key, "_row", descending=[self.descending, False], nulls_last=True
            )
        return FrameRows(plan, len(rows))

    def _list(self, rows: list[Any]) -> list[Any]:
        if self.keys:
            words, titled = self.words.casefold(), set(self.titled)

            def fits(text: str) -> bool:
                return words in text.casefold() or text in titled

            rows = [row for row in rows if any(fits(_text(row, key)) for key in self.keys)]
        if self.by is None:
            return rows
        value = self.by.sort_value
        known = [row for row in rows if value(row) is not None]
        missing = [row for row in rows if value(row) is None]
        return sorted(known, key=value, reverse=self.descending) + missing


@dataclass(frozen=True)
class FrameRows:
    """A frame's rows as dicts. Its sort is lazy, so that one page of a million rows is cheap."""

    plan: pl.LazyFrame
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, page: slice) -> list[dict[str, Any]]:
        return self.plan.slice(page.start, page.stop - page.start).collect().to_dicts()

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return self.plan.collect().iter_rows(named=True)


def _text(row: Any, key: str) -> str:
    return str(value_at(row, key) or "")
