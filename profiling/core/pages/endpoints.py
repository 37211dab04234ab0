"""The URLs that pages fetch by themselves, learned from how the whole site's requests behave.

An endpoint is a URL with its numbers and its parameters' values left out, so that
`/api/stock/17?size=m` gathers the evidence of every product.
"""

import numpy as np
import polars as pl

from profiling.core.groups import group_by
from profiling.core.pages.urls import stems

FEWEST_VISITORS, FEWEST_UNNAMED_VISITORS = 3, 8
MOSTLY, HARDLY = 0.8, 0.1
OFTEN, NEVER = 0.5, 0.02
FEWEST_BARE_ENTRIES = 3

c = pl.col


def endpoints_of(urls: pl.DataFrame) -> pl.Series:
    """`urls` has `path` and `query`, and marks those that only `vary` their referrer's query.

    >>> urls = pl.DataFrame({"path": ["/stock/17", "/ferns/"], "query": ["size=m", "more=1"]})
    >>> endpoints_of(urls.with_columns(vary=pl.Series([False, True]))).to_list()
    ['/stock/0?size', '*?more']
    """
    paths = stems(urls["path"]).str.replace_all("[0-9a-f]{8,}|[0-9]+", "0")
    names = urls["query"].str.replace_all("=[^&]*|[0-9]+", "").str.head(100)
    return paths.set(urls["vary"] & (names != ""), "*") + ("?" + names).replace("?", "")


def count_endpoints(requests: pl.DataFrame) -> pl.DataFrame:
    """By day, from the requests that looked like pages. Only the `telling` ones are weighed."""
    is_first = np.zeros(len(requests), bool)
    endpoints = requests["endpoint"].to_physical().to_numpy()
    is_first[group_by(requests["visitor"].to_numpy(), endpoints)[1]] = True
    measures = {
        "requests": pl.lit(True),
        "visitors": pl.lit(pl.Series(is_first)),
        "automatic": c("is_automatic"),
        "named": c("is_named"),
        "led": c("has_led"),
        "stayed": c("has_stayed") & c("has_parent"),
        "repeats": c("is_repeat"),
        "orphans": ~c("has_parent") | c("is_document"),  # nothing names a document either
        "with_assets": c("has_assets"),
        "bare_entries": c("is_bare_entry"),
    }
    weighed = {name: measure & c("telling") for name, measure in measures.items()}
    return requests.select("day", key="endpoint", **weighed)


def background_endpoints(totals: pl.DataFrame) -> tuple[str, ...]:
    """`totals` are the sums of `count_endpoints`."""

    def share(measure: str) -> pl.Expr:
        return c(measure) / c("requests")

    # Fragments, frames and heartbeats: they come by themselves, and nobody clicks on from them.
    is_automatic = (c("visitors") >= FEWEST_VISITORS) & (share("automatic") >= MOSTLY)
    # Calls that a click or a timer sets off: nobody arrives on them or goes on from them.
    is_unseen = (
        (c("visitors") >= FEWEST_UNNAMED_VISITORS)
        & (share("named") <= NEVER)
        & (share("orphans") <= HARDLY)
        & ((share("stayed") >= OFTEN) | (share("repeats") >= OFTEN))
        # A site that cuts its referrers to `/` names no page, so that says nothing of this one.
        & (c("named").filter(c("key") != "").sum() > 0)
    )
    return tuple(totals.filter(is_automatic & (share("led") <= HARDLY) | is_unseen)["key"].sort())


def bare_endpoints(totals: pl.DataFrame) -> tuple[str, ...]:
    """Pages without assets: browsers that load those of other pages load none on arriving here."""
    is_bare = (c("bare_entries") >= FEWEST_BARE_ENTRIES) & (c("with_assets") == 0)
    return tuple(totals.filter(is_bare)["key"].sort())
