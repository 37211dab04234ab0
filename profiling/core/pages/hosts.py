"""The names that a site goes by. Most logs give none, but its referrers do."""

import polars as pl

STRAY_SHARE = 0.01
CONFIRMED_SHARE, CONFIRMED_VISITORS = 0.2, 20

c = pl.col


def count_hosts(hosts: pl.Series, uses: pl.DataFrame, namings: pl.DataFrame) -> pl.DataFrame:
    """By day, each host's page views, and the visitors who name it as a referrer.

    `uses` has the views of each day and page, and `hosts` each page's host.
    `namings` has a row for each visitor and referring host. That is `followed` if the visitor had
    just opened the very path that the referrer names, and `confirmed` if chance cannot explain it:
    many sites give no more of a referrer than `/`.
    """
    logged = uses.select("day", "views", key=hosts.cast(pl.Categorical).gather(uses["page"]))
    named = namings.select("day", "key", "followed", "confirmed", visitors=1)
    return pl.concat([logged, named], how="diagonal")


def own_hosts(totals: pl.DataFrame) -> tuple[str, ...]:
    """`totals` are the sums of `count_hosts`."""
    is_confirmed = (c("confirmed") >= CONFIRMED_SHARE * c("visitors")) | (
        c("confirmed") >= CONFIRMED_VISITORS
    )
    is_most_followed = (c("followed") > 0) & (c("followed") == c("followed").max())
    is_served = c("views") >= STRAY_SHARE * c("views").sum()
    own = totals.filter(
        is_confirmed & (c("confirmed") > 0) | is_most_followed | is_served & (c("views") > 0)
    )
    return tuple(sorted(set(own["key"]) - {""}))


def busiest_hosts(totals: pl.DataFrame, own: tuple[str, ...]) -> list[tuple[str, int]]:
    """With their page views. A host that only a stray request for a proxy names comes last."""
    named = totals.filter(c("views") > 0, c("key") != "")
    ranked = named.sort(c("key").is_in(own), "views", "key", descending=[True, True, False])
    return ranked.select("key", "views").rows()
