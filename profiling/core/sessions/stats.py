"""Counts that are kept for each day, and their sums for the whole site.

A day's stats are rows of measure, key and count, such as ("agent.visitors", "Mozilla/5.0 …", 12).
They come from that day's lines alone, so their sums do not depend on the order of uploads.
"""

from collections.abc import Mapping
from enum import StrEnum, auto

import polars as pl

from profiling.core.frames import RunningSum
from profiling.core.pages.endpoints import background_endpoints, bare_endpoints
from profiling.core.pages.hosts import busiest_hosts, own_hosts
from profiling.core.pages.identity import most_used_spellings
from profiling.core.pages.parameters import add_up, naming_parameters
from profiling.core.robots.crowds import spam_sources, staff_are_few, swarms
from profiling.core.sessions.inferred import InferredRules

MOST_HOSTS = 12

c = pl.col


class Topic(StrEnum):
    HOST = auto()
    SPELLING = auto()
    ENDPOINT = auto()
    AGENT = auto()
    SOURCE = auto()


MEASURES = {
    Topic.HOST: "views visitors followed confirmed",
    Topic.SPELLING: "views queried ignores_case uses",
    Topic.ENDPOINT: "requests visitors automatic named led stayed orphans "
    "with_assets bare_entries uses",
    Topic.AGENT: "visitors shows_pages reads outdated staff",
    Topic.SOURCE: "visitors reads outdated lands_home home_readers uses",
}
NO_STATS = pl.DataFrame(schema={"measure": pl.String, "key": pl.String, "count": pl.Int64})


def day_stats(counts: Mapping[Topic, pl.DataFrame]) -> pl.DataFrame:
    """Add up frames of day, key and the topic's measures. The result is in order of day."""
    parts = [
        rows.lazy()
        .group_by("day", "key")
        .agg(
            c(name).sum().cast(pl.Int64).alias(f"{topic}.{name}")
            for name in MEASURES[topic].split()
        )
        .cast({"key": pl.String})
        .unpivot(index=["day", "key"], variable_name="measure", value_name="count")
        .filter(c("count") > 0)
        for topic, rows in counts.items()
    ]
    return pl.concat(parts).select("day", *NO_STATS.columns).sort("day").collect()


def topic_keys(stats: pl.DataFrame) -> pl.Series:
    """Each row's topic and key, as `InferredRules.differences` gives them."""
    return stats["measure"].str.splitn(".", 2).struct[0] + " " + stats["key"]


class SiteStats:
    """The sum of some days' stats. Its size does not grow with their number."""

    def __init__(self) -> None:
        self._stats = RunningSum(lambda rows: rows.group_by("measure", "key").agg(c("count").sum()))
        self.parameter_counts = RunningSum(add_up)

    def add(self, stats: pl.DataFrame = NO_STATS, parameters: pl.DataFrame | None = None) -> None:
        self._stats.add(stats.select(NO_STATS.columns))
        if parameters is not None:
            self.parameter_counts.add(parameters)

    def totals(self) -> dict[Topic, pl.DataFrame]:
        """For each topic, a row for each key and a column for each measure."""
        summed = self._stats.total()
        rows = (NO_STATS if summed is None else summed).lazy()

        def table(topic: Topic) -> pl.LazyFrame:
            columns = {
                name: c("count") * (c("measure") == f"{topic}.{name}")
                for name in MEASURES[topic].split()
            }
            own = rows.filter(c("measure").str.starts_with(f"{topic}."))
            return own.select("key", **columns).group_by("key").sum()

        return dict(zip(Topic, pl.collect_all(map(table, Topic)), strict=True))

    def infer(self) -> InferredRules:
        totals, counts = self.totals(), self.parameter_counts.total()
        own = own_hosts(totals[Topic.HOST])
        busiest = busiest_hosts(totals[Topic.HOST], own)[:MOST_HOSTS]
        main_host = next((host for host, _ in busiest if host in own), "")
        return InferredRules(
            main_host=main_host,
            parameters=() if counts is None else naming_parameters(counts),
            staff_are_few=staff_are_few(totals[Topic.AGENT]),
            spellings=most_used_spellings(totals[Topic.SPELLING], main_host),
            own_hosts=own,
            background=background_endpoints(totals[Topic.ENDPOINT]),
            bare=bare_endpoints(totals[Topic.ENDPOINT]),
            swarms=swarms(totals[Topic.AGENT]),
            spam_sources=spam_sources(totals[Topic.SOURCE], own),
            busiest_hosts=tuple(busiest),
        )
