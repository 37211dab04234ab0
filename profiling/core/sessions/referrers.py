"""Where a request says that it came from."""

import numpy as np
import polars as pl

from profiling.core.logs.coded import Coded
from profiling.core.outcomes import PERSON
from profiling.core.sessions.texts import decode, plain_hosts

SEARCH_ENGINES = (
    r"(?:^|\.)(?:google|bing|duckduckgo|yahoo|yandex|baidu|ecosia|qwant|naver|seznam|startpage"
    r"|brave|kagi)\.[a-z.]{2,7}$|googlequicksearchbox"
)
_NATIONAL_SEARCH = r"^(?:[a-z]{2}\.)?(?:search\.)?(google|bing|yahoo|yandex)(?:\.[a-z]{2,3}){1,2}$"


def split_referrers(referrers: pl.Series) -> pl.DataFrame:
    """Each referrer's `host` (empty if it has none, or an address) and decoded `path`."""
    parts = referrers.str.splitn("/", 4).struct.rename_fields(["scheme", "_", "host", "path"])
    host, path = parts.struct.field("host"), parts.struct.field("path")
    names = host.fill_null("").str.replace(r"[:?#].*", "")
    hosts = plain_hosts(names.str.replace(r"(?s).*[^a-zA-Z0-9_.-].*", ""))
    hosts = hosts.str.replace(_NATIONAL_SEARCH, "${1}.com")
    paths = decode("/" + path.fill_null("").str.replace(r"[?#;].*", ""))
    return pl.DataFrame({"host": hosts, "path": paths})


def outside_hosts(
    came_from: Coded, host: Coded, visitor: np.ndarray, visitors: pl.DataFrame
) -> pl.Series:
    """The other site that each request came from, or nothing.

    `came_from` has the host of each referrer, and `visitor` each request's row of `visitors`.
    """
    names = pl.concat([came_from.values, host.values, pl.Series([""])]).cast(pl.Categorical)
    same = names.to_physical().to_numpy()  # equal numbers for equal names
    asked_host = same[len(came_from.values) :].take(host.codes)
    own_host = same[_own_hosts(visitors, came_from.values)].take(visitor)
    source = same.take(came_from.codes)
    is_own = (source == asked_host) | (source == own_host)
    return names.gather(np.where(is_own, np.int32(len(names) - 1), came_from.codes))


def _own_hosts(visitors: pl.DataFrame, hosts: pl.Series) -> np.ndarray:
    """For each visitor, a referrer that is on the site itself, or -1: the empty name at the end.

    Most logs do not name their site. On each day it is the host that referred the last request of
    most people who made several.
    """
    may_be_own = (hosts != "") & ~hosts.str.contains(SEARCH_ENGINES)
    voters = visitors.select("day", "last_referrer").filter(
        (visitors["requests"] > 1) & (visitors["reason"] == PERSON)
    )
    votes = voters.group_by("day", "last_referrer").len()
    votes = votes.with_columns(host=hosts.gather(votes["last_referrer"]))
    totals = (
        votes.filter(may_be_own.gather(votes["last_referrer"]))
        .group_by("day", "host")
        .agg(pl.col("len").sum(), pl.col("last_referrer").first())
    )
    winners = totals.sort("len", "host").group_by("day").last()
    days = visitors["day"].to_numpy()
    own = np.full(np.ptp(days) + 1, -1, np.int32)
    own[winners["day"] - days.min()] = winners["last_referrer"]
    return own.take(days - days.min())
