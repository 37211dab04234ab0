"""What search engines and AI crawlers read in a period, beside the sessions that they sent."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from profiling.core.frames import RunningSum, unpack
from profiling.core.pages.identity import Naming, respell
from profiling.core.robots.operators import AI, BY_CRAWLER, OPERATORS, SEARCH, Operator
from profiling.queries.selection import Selection
from profiling.queries.sessions import days_between
from profiling.queries.uploads import inferred_rules

NO_CRAWLS = pl.DataFrame(
    schema={
        "crawler": pl.String,
        "url": pl.String,
        "reads": pl.Int64,
        "errors": pl.Int64,
        "last": pl.Date,
    }
)
KINDS = (SEARCH, AI)

c = pl.col


@dataclass
class Crawlers:
    """Filters narrow the sessions only: a crawler has none."""

    selection: Selection

    def operators(self) -> list[dict[str, Any]]:
        """Those that read or sent anything."""
        rows = []
        for operator in OPERATORS:
            crawls = self._crawls.filter(operator=operator.name)
            sessions = int(self._sent.filter(operator=operator.name)["sessions"].sum())
            if crawls.is_empty() and not sessions:
                continue
            reads = int(crawls["reads"].sum())
            by_crawler = dict(crawls.group_by("crawler").agg(c("reads").sum()).iter_rows())
            rows.append(
                {
                    "name": operator.name,
                    "kind": operator.kind,
                    "crawlers": [
                        (name, job, by_crawler[name])
                        for name, job in operator.crawlers.items()
                        if name in by_crawler
                    ],
                    "reads": reads,
                    "pages": crawls.filter(c("url") != "")["url"].n_unique(),
                    "errors": int(crawls["errors"].sum()),
                    "last": crawls["last"].max(),
                    "sessions": sessions if operator.sources else None,
                    "reads_per_session": reads / sessions if reads and sessions else None,
                }
            )
        return rows

    def pages(self, operator: Operator | None = None) -> pl.DataFrame:
        """Url, the `last` day it was read, and reads and sessions by kind, like `ai_reads`."""
        rows = pl.concat([self._crawls.filter(c("url") != ""), self._sent], how="diagonal")
        if operator:
            rows = rows.filter(operator=operator.name)
        counts = {
            f"{kind}_{name}": c(name).filter(c("operator").is_in(_names(kind))).sum()
            for kind in KINDS
            for name in ("reads", "sessions")
        }
        pages = rows.group_by("url").agg(c("reads").sum(), c("last").max(), **counts)
        return pages.sort("reads", "url", descending=[True, False])

    @cached_property
    def _crawls(self) -> pl.DataFrame:
        site, period = self.selection.site, self.selection.period
        days = days_between(site, period.first, period.last).values_list("day", "crawls")
        frames = (
            own.hstack([pl.Series("last", [day]).new_from_index(0, len(own))])
            for day, blob in days
            for own in unpack([blob])
        )
        total = RunningSum(_add_up, frames).total()
        crawls = NO_CRAWLS if total is None else total.cast(NO_CRAWLS.schema)
        inferred = inferred_rules(site)
        names = {crawler: operator.name for crawler, operator in BY_CRAWLER.items()}
        return crawls.with_columns(
            url=respell(crawls["url"], Naming(inferred.main_host, spellings=inferred.spellings)),
            operator=c("crawler").replace_strict(names, default=None, return_dtype=pl.String),
        )

    @cached_property
    def _sent(self) -> pl.DataFrame:
        """Operator, url of the first page, and sessions. An ad's click is not owed to a crawler."""
        unpaid = self.selection.facts.sessions.lazy().filter(c("channel") != "paid")
        counts = unpaid.group_by("source", url="entry").len("sessions").collect()
        sources = counts.select(c("source").unique())
        text = c("source").cast(pl.String).str.to_lowercase()
        operator = pl.coalesce(
            pl.when(text.str.contains(f"^(?:{each.sources})$")).then(pl.lit(each.name))
            for each in OPERATORS
            if each.sources
        )
        known = sources.with_columns(operator=operator).drop_nulls()
        return counts.join(known, on="source").select("operator", c("url").cast(str), "sessions")


def _add_up(rows: pl.DataFrame) -> pl.DataFrame:
    sums = c("reads", "errors").cast(pl.Int64).sum()
    return rows.group_by("crawler", "url").agg(sums, c("last").max())


def _names(kind: str) -> list[str]:
    return [operator.name for operator in OPERATORS if operator.kind == kind]
