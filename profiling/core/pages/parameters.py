"""Finding the query parameters that name pages, from counts kept for each day."""

import polars as pl

from profiling.core.pages.identity import Pages
from profiling.core.visitors.hashing import hash_texts

# What it takes for a parameter to name a path's pages: on the whole site (NAME), and on that path.
NAME_VISITORS = 200
PATH_VISITORS = 50
NAME_VALUES = 5
PATH_VALUES = 3
SHARE_OF_PATH = 0.2
SHARE_REPEATED = 0.4
# Far less will do on a path that is hardly ever opened without the parameter,
SMALL_VISITORS, NEARLY_ALWAYS = 20, 0.9
# and for the names by which well-known software tells its pages apart.
KNOWN_VISITORS, KNOWN_VALUES, KNOWN_SHARE = 3, 2, 0.05
KNOWN_NAMES = (
    r"(?i)^(?:[ptf]|id|cat|title|topic|board|thread|show(?:topic|forum)|post|article|product|node"
    r"|(?:page|post|article|products?|topic|thread|news|story|doc|cat(?:egory)?)_?id)$"
)

SAMPLED_VALUES = 200
MOST_PATHS = 100
ROUTING_NAMES = ["option", "view", "task", "route", "module", "controller", "action", "page"]

c = pl.col
_KEY = ["path", "name"]


def count_parameters(views: pl.DataFrame, pages: Pages) -> pl.DataFrame:
    """Visitors by day for each path, each of its parameters, and a sample of their values.

    The sample is the values with the lowest hashes, so samples of different days add up exactly.
    Two visitors are enough to show that a value repeats, so the lowest and the highest are kept.
    """
    eligible, paths = pages.parameters.filter("eligible"), pages.rows["stem"].alias("path")
    has_some = paths.is_in(eligible["path"].implode())
    views = views.select("day", "page", "visitor").filter(has_some.gather(views["page"]))
    views = views.with_columns(paths.cast(pl.Categorical).gather(views["page"]))
    uses = views.join(eligible.select("page", "name", value=hash_texts(eligible["value"])), "page")
    visitors = c("visitor").n_unique().alias("visitors")
    by_path = uses.group_by("day", "path").agg(visitors)
    ranked = by_path.sort("visitors", c("path").cast(pl.String), descending=True)
    busiest = ranked.group_by("day").head(MOST_PATHS)
    uses, views = (each.join(busiest, on=["day", "path"], how="semi") for each in (uses, views))
    values = uses.group_by("day", *_KEY, "value").agg(
        visitors, low=c("visitor").min(), high=c("visitor").max()
    )
    counts = [
        values.filter(c("value").rank().over("day", *_KEY) <= SAMPLED_VALUES),
        uses.group_by("day", *_KEY).agg(visitors),
        views.group_by("day", "path").agg(visitors),
    ]
    return pl.concat(counts, how="diagonal").with_columns(c("path").cast(pl.String))


def add_up(counts: pl.DataFrame) -> pl.DataFrame:
    """The counts of several days as those of one."""
    return (
        counts.group_by(*_KEY, "value")
        .agg(c("visitors").cast(pl.Int64).sum(), c("low").min(), c("high").max())
        .filter(c("value").is_null() | (c("value").rank().over(_KEY) <= SAMPLED_VALUES))
    )


def naming_parameters(counts: pl.DataFrame) -> tuple[tuple[str, str], ...]:
    """The stems of paths, and the names, that the result of `add_up` speaks for."""
    visitors, routes = c("visitors").sum(), c("name").is_in(ROUTING_NAMES)
    share_of_path = c("visitors") / c("on_path")
    is_shared = (
        (routes | (c("repeated").max().over("name") >= NAME_VALUES))
        & (c("repeated") >= PATH_VALUES)
        & (c("share") >= SHARE_REPEATED)
    )
    is_common = (
        (visitors.over("name") >= NAME_VISITORS)
        & (c("visitors") >= PATH_VISITORS)
        & (share_of_path >= SHARE_OF_PATH)
    )
    is_needed = (c("visitors") >= SMALL_VISITORS) & (share_of_path >= NEARLY_ALWAYS)
    is_known = (
        (c("name").str.contains(KNOWN_NAMES) | routes)
        # Outside a forum's script, `t` is a place in a video.
        & ((c("name") != "t") | c("path").str.contains(r"\.\w+$") | (share_of_path == 1))
        & (c("visitors") >= KNOWN_VISITORS)
        & (c("values") >= KNOWN_VALUES)
        # WordPress names posts at its front door, which most people open without.
        & (share_of_path >= pl.when(c("path") == "").then(KNOWN_SHARE).otherwise(SHARE_OF_PATH))
    )
    candidates = _totals(counts).filter(is_shared & (is_common | is_needed) | is_known)
    # Beside `id`, a parameter with far fewer values that never comes without it is a breadcrumb.
    leader = c("visitors").sort_by("repeated", "visitors").last().over("path")
    is_breadcrumb = (2 * c("repeated") < c("repeated").max().over("path")) & (
        c("visitors") <= 1.1 * leader
    )
    as_breadcrumb = c("visitors").filter("breadcrumb").sum()
    naming = candidates.with_columns(breadcrumb=is_breadcrumb).filter(
        routes | ~c("breadcrumb") & (2 * as_breadcrumb < visitors).over("name")
    )
    return tuple(naming.select(_KEY).sort(_KEY).rows())


def _totals(counts: pl.DataFrame) -> pl.DataFrame:
    """For each path and name: its visitors, the path's, and its values that visitors share."""
    visitors = c("visitors").sum()
    paths = counts.filter(c("name").is_null()).select("path", on_path="visitors")
    names = counts.filter(c("name").is_not_null(), c("value").is_null()).select(*_KEY, "visitors")
    repeats = c("low") != c("high")
    values = (
        counts.filter(c("value").is_not_null())
        .group_by(_KEY)
        .agg(
            values=pl.len(),
            repeated=repeats.sum(),
            share=c("visitors").filter(repeats).sum() / visitors,
        )
    )
    return names.join(paths, on="path").join(values, on=_KEY)
