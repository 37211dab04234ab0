"""Telling robots from people, by what a visitor claims to be and what it did on one day."""

import numpy as np
import polars as pl

from profiling.core.groups import group_by
from profiling.core.outcomes import PERSON, Reason
from profiling.core.rules import Rules
from profiling.core.sessions.agents import Claim

MOST_MOVES_A_MINUTE = 40
MOST_MOVES_IN_20_MINUTES = 200
MOST_VIEWS_A_DAY = 1000
MOST_CACHED_VIEWS = 30

c = pl.col
_loads = c("embedded") + c("icons") > 0
_has_views = c("views") > 0
_looks_around = (
    c("no_referrers") & (c("claim") == Claim.BROWSER) & (c("views") <= MOST_CACHED_VIEWS)
)
_browses = (c("embedded") > 0) & ((c("links") + c("searched") > 0) | _looks_around)
_keeps_time = (c("even_pauses") >= 10) & (c("even_pauses") >= 0.6 * c("pauses"))
_hammers = (
    (c("views") >= 50 * c("distinct")) & (10 * c("pauses") < c("views")) & _has_views & ~_loads
)
_sent_no_agent = c("claim") == Claim.NOTHING
_is_unnamed = _sent_no_agent | (c("claim") == Claim.NOT_LOGGED)
_plausible_requests = c("requests") * (c("claim") <= Claim.NOTHING)  # the agent may be a person's

_OF_THE_DAY = {
    "no_referrers": c("referred").sum() == 0,
    # Some proxies and privacy settings blank every agent.
    "agents_get_through": (
        (2 * (_sent_no_agent & _has_views).sum() <= _has_views.sum()) & ~_is_unnamed.all()
    ),
    "plausible": _plausible_requests.sum(),
}
# Behind a proxy one visitor is many people, and one of them must not condemn the rest.
_share = c("from_address") / c("plausible").clip(1)
_is_crowd = (c("from_address") >= 20) & (
    (_share == 1) & (c("from_address") > _plausible_requests)
    | (_share >= 0.9) & (_is_unnamed | (c("loading_at_address") >= 5))
)

_BY_AGENT = {
    Reason.MARKED: c("claim") == Claim.MARKED_ROBOT,
    Reason.NAMED: c("claim") == Claim.NAMED_ROBOT,
    # Safari fetches icons under another name than its own.
    Reason.PROGRAM: (c("claim") == Claim.PROGRAM) & ~_browses & (c("icons") < c("requests")),
    Reason.NO_AGENT: _sent_no_agent & c("agents_get_through") & ~(_has_views & (c("embedded") > 0)),
}
_BY_BEHAVIOUR = {
    Reason.PROBES: (
        (c("probes") > 0) & ((c("embedded") == 0) | (2 * c("probes") > c("asks")))
        | (c("missing") >= 10) & (c("missing") >= 0.8 * c("asks")) & ~_loads
    ),
    Reason.LOGINS: (
        (c("admin_logins") > 0) & (c("admin_logins") == c("asks")) & ~_loads
        | (c("logins") >= pl.when(_loads).then(20).otherwise(5))
        & (c("logins") >= 0.4 * c("asks"))
        & (c("links") == 0)
    ),
    Reason.ROBOTS_TXT: (c("robots_txt") > 0) & ~_browses,
    Reason.FEEDS: (c("feeds") > c("views")) & ~_loads & (c("links") == 0),
    Reason.MONITOR: (
        (_keeps_time | _hammers)
        & (c("views") >= 6 * c("distinct"))
        & (c("links") == 0)
        & (_has_views | ~_loads)
    ),
    Reason.TOO_FAST: (
        (c("most_in_burst") > MOST_MOVES_A_MINUTE)
        | (c("views") > MOST_VIEWS_A_DAY)
        # Someone leafing through a gallery keeps up such a pace too, but by its links.
        | (c("most_in_stretch") > MOST_MOVES_IN_20_MINUTES) & (2 * c("links") < c("views"))
    ),
}

# A person whose browser has every asset in its cache still leaves one of these signs.
_may_be_cached = (c("views") <= MOST_CACHED_VIEWS) & (
    (c("links") + c("revalidated") > 0)
    | (c("searched") > 0) & (c("views") <= 5)
    | c("near_midnight") & ((c("referred") > 0) | c("no_referrers"))
)
_skips_assets = ~_loads & (c("views") > c("documents")) & ~_may_be_cached

_KEPT = (
    *("day", "hash", "agent", "device", "last_referrer"),
    *("requests", "embedded", "views", "documents", "distinct"),
)


def judge_visitors(visitors: pl.DataFrame, rules: Rules, keep_robots: bool) -> pl.DataFrame:
    """Add `reason`, and `doubtful` for those who are robots if people on this site load assets.

    `visitors` has the columns of `list_visitors` and `habits_of`. Most are of no further use.
    """
    visitors = visitors.with_columns(distinct=c("pages").bitwise_count_ones())
    if keep_robots:
        return visitors.select(
            *_KEPT, reason=pl.lit(PERSON, pl.Int8), doubtful=False, browser=False
        )
    tests = _BY_AGENT | {reason: test & ~c("crowd") for reason, test in _BY_BEHAVIOUR.items()}
    reason = pl.coalesce(
        pl.when(c("claim") == Claim.MARKED_PERSON).then(PERSON),
        *(pl.when(t).then(int(r)) for r, t in tests.items() if r.key not in rules.ignored_reasons),
        PERSON,
    )
    is_browser = (c("reason") == PERSON) & (c("claim") == Claim.BROWSER) & ~c("crowd")
    doubtful = is_browser & _skips_assets & (Reason.NO_ASSETS.key not in rules.ignored_reasons)
    return (
        _with_context(visitors)
        .lazy()
        .with_columns(crowd=_is_crowd)
        .with_columns(reason=reason.cast(pl.Int8))
        .select(*_KEPT, "reason", doubtful=doubtful, browser=is_browser)
        .collect()
    )


def _with_context(visitors: pl.DataFrame) -> pl.DataFrame:
    """Add what all the visitors of the same day did, and those at the same address on that day."""
    days = visitors.group_by("day", maintain_order=True).agg(**_OF_THE_DAY).drop("day")
    day, _ = group_by(visitors["day"].to_numpy())
    address, _ = group_by(visitors["address"].to_numpy(), day)
    own = visitors.select(from_address=_plausible_requests, loading_at_address=_loads)
    sums = {each.name: np.bincount(address, each.to_numpy()).take(address) for each in own}
    return visitors.hstack(days[day]).with_columns(**sums)
