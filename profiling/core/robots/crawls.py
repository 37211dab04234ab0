"""Which pages each known crawler read on each day. A crawler is taken at its word."""

import numpy as np
import polars as pl

from profiling.core.groups import group_by
from profiling.core.pages.statuses import SERVED, is_among
from profiling.core.pages.traits import Trait
from profiling.core.robots.operators import BY_CRAWLER
from profiling.core.visitors.agents import Claim
from profiling.core.visitors.lines import Lines

MOST_PAGES = 1000  # of one crawler on one day: a calendar or a search has no end
NO_CRAWLER = -1
_NAMES = pl.Series(list(BY_CRAWLER))
_NUMBERS = {name.lower(): number for number, name in enumerate(BY_CRAWLER)}
# Many robots say that they are "like Googlebot".
_WORD = rf"(?:^|[^e] |[;(])({'|'.join(_NUMBERS)})\b"
_PROBE = int(Trait.SECRET | Trait.EXPLOIT | Trait.ADMIN_LOGIN)  # by those who borrow a name

c = pl.col


def count_crawls(
    lines: Lines,
    agents: pl.DataFrame,
    traits: np.ndarray,
    days: np.ndarray,
    pages: np.ndarray,
    asked: np.ndarray,
) -> pl.DataFrame:
    """Day, crawler, page, reads and errors, of the `asked` rows: the GETs of pages."""
    crawler = _identify(agents).take(lines.agent.codes[asked])
    is_known = crawler != NO_CRAWLER
    is_known[is_known] = traits[asked[is_known]] & _PROBE == 0
    rows, crawler = asked[is_known], crawler[is_known]
    groups, firsts = group_by(pages[rows], crawler, days[rows])
    status = lines.status[rows]
    counts = {
        name: np.bincount(groups[is_so], minlength=len(firsts))
        for name, is_so in (("reads", is_among(status, SERVED)), ("errors", status >= 400))
    }
    keys = {"day": days[rows[firsts]], "crawler": crawler[firsts], "page": pages[rows[firsts]]}
    return pl.DataFrame(keys | counts)


def name_crawls(crawls: pl.DataFrame, urls: pl.Series) -> pl.DataFrame:
    """The same by `url`. That is empty for a crawler's errors, and for its least read pages."""
    keys, sums = ("day", "crawler", "url"), c("reads", "errors").sum().cast(pl.Int32)
    url = pl.when(c("reads") > 0).then(urls.gather(crawls["page"])).otherwise(pl.lit(""))
    named = crawls.with_columns(url=url).filter(c("reads") + c("errors") > 0)
    named = named.group_by(keys).agg(sums).sort(keys)
    if len(named) > MOST_PAGES:
        rank = c("reads").rank("ordinal", descending=True).over("day", "crawler")
        if named.select((rank > MOST_PAGES).any()).item():
            url = pl.when(rank <= MOST_PAGES).then("url").otherwise(pl.lit(""))
            named = named.with_columns(url).group_by(keys).agg(sums).sort(keys)
    return named.with_columns(crawler=_NAMES.gather(named["crawler"]))


def _identify(agents: pl.DataFrame) -> np.ndarray:
    """For each row of `describe_agents`, the number of its crawler."""
    rows = agents["claim"].is_between(int(Claim.PROGRAM), int(Claim.MARKED_ROBOT)).arg_true()
    words = agents["agent"].gather(rows).str.to_lowercase().str.extract(_WORD)
    found = np.full(len(agents), NO_CRAWLER, np.int32)
    found[rows.to_numpy()] = [_NUMBERS.get(word, NO_CRAWLER) for word in words]
    return found
