"""Counts that are kept for each day, and their sums for the whole site.

A day's stats are rows of measure, key and count, such as ("agent.visitors", "Mozilla/5.0 …", 12).
They come from that day's lines alone, so their sums do not depend on the order of uploads.
"""

from collections.abc import Mapping
from enum import StrEnum, auto

import numpy as np
import polars as pl

from profiling.core.frames import RunningSum
from profiling.core.groups import group_by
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
    Topic.SPELLING: "views queried ignores_case",
    Topic.ENDPOINT: "requests visitors automatic named led stayed repeats orphans "
    "with_assets bare_entries",
    Topic.AGENT: "visitors shows_pages reads outdated staff",
    Topic.SOURCE: "visitors reads outdated lands_home home_readers",
}
NO_STATS = pl.DataFrame(
    schema={"measure": pl.Categorical(), "key": pl.Categorical(), "count": pl.Int64}
)


def day_stats(counts: Mapping[Topic, pl.DataFrame]) -> pl.DataFrame:
    """Add up frames of day, key and the topic's measures. The result is in order of day.

    A count of 0 is left out, except of a topic's first measure: a day must list every key that its
    sessions depend on.
    """
    names = [f"{topic}.{name}" for topic in counts for name in MEASURES[topic].split()]
    keys: list[pl.Series] = []
    days, rows, sums = [], [], []
    for topic, frame in counts.items():
        groups, firsts = group_by(frame["key"].to_physical().to_numpy(), frame["day"].to_numpy())
        for place, name in enumerate(MEASURES[topic].split()):
            own = _sum_by(groups, len(firsts), frame[name])
            kept = np.flatnonzero((own > 0) | (place == 0))
            rows.append(kept + sum(map(len, keys)))
            sums.append(own[kept].astype(np.int64))
        keys.append(frame["key"].gather(firsts))
        days.append(frame["day"].to_numpy()[firsts])
    measure, row = np.repeat(np.arange(len(names)), list(map(len, rows))), np.concatenate(rows)
    day = np.concatenate(days)[row]
    order = np.argsort(day, kind="stable")
    columns = {
        "day": day[order],
        "measure": pl.Series(names, dtype=pl.Categorical).gather(measure[order]),
        "key": pl.concat(keys, rechunk=True).gather(row[order]),
        "count": np.concatenate(sums)[order],
    }
    return pl.DataFrame(columns)


def _sum_by(groups: np.ndarray, count: int, values: pl.Series) -> np.ndarray:
    if values.dtype == pl.Boolean:  # most are mostly false
        return np.bincount(groups[values.arg_true().to_numpy()], minlength=count)
    return np.bincount(groups, values.fill_null(0).to_numpy(), count)


def topic_keys(stats: pl.DataFrame) -> pl.Series:
    """Each row's topic and key, as `InferredRules.differences` gives them."""
    measures, keys = stats["measure", "key"].cast(pl.String)
    return measures.str.splitn(".", 2).struct[0] + " " + keys


class SiteStats:
    """The sum of some days' stats. Its size does not grow with their number."""

    def __init__(self) -> None:
        self._stats = RunningSum(lambda rows: rows.group_by("measure", "key").agg(c("count").sum()))
        self.parameter_counts = RunningSum(add_up)

    def add(self, stats: pl.DataFrame = NO_STATS, parameters: pl.DataFrame | None = None) -> None:
        self._stats.add(stats.select(NO_STATS.columns).cast(NO_STATS.schema))
        if parameters is not None:
            self.parameter_counts.add(parameters)

    def totals(self) -> dict[Topic, pl.DataFrame]:
        """For each topic, a row for each key and a column for each measure."""
        summed = self._stats.total()
        rows = (NO_STATS if summed is None else summed).cast({pl.Categorical: pl.String}).lazy()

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
