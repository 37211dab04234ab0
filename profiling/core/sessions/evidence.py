"""Counts kept for each day, and the site's verdicts that follow from their sums."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypedDict

import numpy as np
import polars as pl

from profiling.core.groups import group_by
from profiling.core.logs.coded import Coded
from profiling.core.sessions.pages import Pages
from profiling.core.sessions.parameters import add_up, naming_parameters
from profiling.core.sessions.summing import RunningSum
from profiling.core.sessions.verdicts import Verdicts

AMPLE_VISITORS = 200
MOST_HOSTS = 100
STRAY_SHARE = 0.01

c = pl.col


class Evidence(TypedDict):
    """Of one day. It is stored as JSON."""

    browsers: dict[str, int]  # all, loading (assets), roaming (over several pages), both
    hosts: dict[str, int]  # page views


class Ledger:
    """The sum of some days' evidence. Its size does not grow with their number."""

    def __init__(self) -> None:
        self.browsers: Counter[str] = Counter()
        self.hosts: Counter[str] = Counter()
        self.parameter_counts = RunningSum(add_up)

    def add(self, days: Iterable[Evidence], *parameter_counts: pl.DataFrame) -> None:
        for day in days:
            self.browsers.update(day["browsers"])
            self.hosts.update(day["hosts"])
        for counts in parameter_counts:
            self.parameter_counts.add(counts)

    def verdicts(self) -> Verdicts:
        counts = self.parameter_counts.total()
        return Verdicts(
            parameters=() if counts is None else naming_parameters(counts),
            people_load_assets=_people_load_assets(self.browsers),
            bare_host=_bare_host(self.hosts),
        )


def count_evidence(
    visitors: pl.DataFrame, views: pl.DataFrame, pages: Pages
) -> dict[int, Evidence]:
    """For each day."""
    found: dict[int, Evidence] = defaultdict(lambda: Evidence(browsers={}, hosts={}))
    for day, counts in (
        _count_browsers(visitors).rows_by_key("day", named=True, unique=True).items()
    ):
        found[day]["browsers"] = counts
    for day, host, count in _count_hosts(views, pages).iter_rows():
        found[day]["hosts"][host] = count
    return found


def _count_browsers(visitors: pl.DataFrame) -> pl.DataFrame:
    """Of those who opened a page that has assets."""
    loads, roams = c("embedded") > 0, c("distinct") > 1
    browsers = visitors.select("day", loading=loads, roaming=roams, both=loads & roams)
    browsers = browsers.filter(visitors["browser"] & (visitors["views"] > visitors["documents"]))
    return browsers.group_by("day").agg(pl.all().sum(), all=pl.len())


def _count_hosts(views: pl.DataFrame, pages: Pages) -> pl.DataFrame:
    """Day, host and views, for each day's busiest hosts."""
    hosts = Coded.merged(views["page"].to_numpy(), pages.rows["host"])
    days = views["day"].to_numpy()
    groups, firsts = group_by(days, hosts.codes)
    totals = pl.DataFrame(
        {"day": days[firsts], "host": hosts.take(firsts).decoded(), "views": np.bincount(groups)}
    )
    return totals.sort("views", "host").group_by("day").tail(MOST_HOSTS)


def _people_load_assets(browsers: Counter[str]) -> bool:
    # Disguised robots may outnumber people, but few of them open more than one page.
    most = 2 * browsers["loading"] > browsers["all"] or 2 * browsers["both"] > browsers["roaming"]
    return browsers["loading"] >= AMPLE_VISITORS and most


def _bare_host(hosts: Counter[str]) -> str:
    """The host that has all but a stray few of the views. Strays keep their own name in front."""
    named = Counter({host: views for host, views in hosts.items() if host})
    main = max(named, key=named.__getitem__, default="")
    is_stray = named[main] < STRAY_SHARE * hosts.total()
    return main if not is_stray and named[main] >= (1 - STRAY_SHARE) * named.total() else ""
