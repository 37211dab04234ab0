"""People's downloads and successful POSTs, which goals are counted from.

Each is kept with the page view that it followed, as a line of that view's `actions`. So it goes
wherever its session goes, and a view without any costs next to nothing.
"""

import numpy as np
import polars as pl

from profiling.core.durations import SECOND_MS
from profiling.core.pages.clicks import LOADING_MS
from profiling.core.pages.statuses import is_among
from profiling.core.sessions.classification import Classification
from profiling.core.sessions.stored import SEPARATOR, Act
from profiling.core.visitors.chains import NO_ROW
from profiling.core.visitors.lines import Header, Method

DELIVERED = (200, 206, 304)
ACCEPTED = (200, 201, 202, 204)
SENT_ON = (302, 303)  # how a form leads to its next page. Other redirects ask for it again.
MOST_ACTIONS = 20  # after one page view
_DOWNLOAD = (
    r"(?i)\.(?:zip|gz|tgz|bz2|xz|zst|7z|rar|tar|exe|msi|msix|dmg|pkg|deb|rpm|apk|appimage|iso|jar"
    r"|whl|unitypackage|pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|csv|epub)$"
)
_PACKED_ASSET = r"(?i)\.(?:js|css|json|xml|svg|wasm|data)\.(?:gz|zst)$"

c = pl.col


def find_actions(found: Classification, is_open: np.ndarray) -> pl.DataFrame:
    """Visitor, time, act, host and url, of the lines that may be people's."""
    lines = found.lines
    paths = found.targets["path"]
    is_file = paths.str.contains(_DOWNLOAD) & ~paths.str.contains(_PACKED_ASSET)
    rows = np.flatnonzero((lines.target.fits(is_file) | (lines.method == Method.POST)) & is_open)
    status, method = lines.status[rows], lines.method[rows]
    is_unasked = lines.headers[rows] & int(Header.EMBEDDED | Header.PREFETCH) > 0
    is_download = (method == Method.GET) & is_among(status, DELIVERED) & ~is_unasked
    rows = rows[is_download | (method == Method.POST) & is_among(status, ACCEPTED + SENT_ON)]

    parent = found.chains.parent[rows]
    is_reflex = (parent != NO_ROW) & (lines.time[rows] - lines.time[parent] < LOADING_MS)
    targets = found.targets.select("path", "query")[lines.target.codes[rows]]
    return targets.with_columns(
        visitor=found.visitor[rows],
        time=lines.time[rows] // SECOND_MS,
        is_post=lines.method[rows] == Method.POST,
        is_automatic=is_reflex & ~is_among(lines.status[rows], SENT_ON),
        host=found.host.take(rows).decoded(),
    ).select(
        "visitor",
        "time",
        "host",
        act=pl.when(~c("is_post"))
        .then(pl.lit(Act.DOWNLOAD.value))
        .when("is_automatic")
        .then(pl.lit(Act.AUTOMATIC.value))
        .otherwise(pl.lit(Act.POST.value)),
        # A download's query is a signature or a version. A POST's names its action: see `Lines`.
        url=pl.when("is_post", c("query") != "")
        .then(c("path") + "?" + c("query"))
        .otherwise("path"),
    )


def actions_of(
    views: pl.DataFrame, actions: pl.DataFrame, main_host: str, timeout_minutes: int
) -> pl.Series:
    """For each of the `views`, which are in time order.

    An action goes to its visitor's last view before it. If there is none within the timeout, as
    just after midnight, it goes to the next.
    """
    texts = pl.repeat("", len(views), dtype=pl.Categorical, eager=True)
    if actions.is_empty() or views.is_empty():
        return texts
    visitor, acting = views["visitor"].to_numpy(), actions["visitor"].to_numpy()
    has_acted = np.zeros(max(visitor.max(), acting.max()) + 1, bool)
    has_acted[acting] = True
    rows = np.flatnonzero(has_acted.take(visitor))
    if not len(rows):
        return texts
    # Two visitors' keys are further apart than any timeout.
    keys = (visitor[rows].astype(np.int64) << 36) + views["time"].to_numpy()[rows]
    order = np.argsort(keys, kind="stable")
    rows, keys = rows[order], keys[order]
    at = (acting.astype(np.int64) << 36) + actions["time"].to_numpy()
    # A page that is shown in the second of a POST is its result.
    after = keys.searchsorted(at - (actions["act"] == Act.POST.value).to_numpy(), side="right")
    timeout = 60 * timeout_minutes
    follows = (after > 0) & (at - keys.take(after - 1, mode="clip") <= timeout)
    precedes = (after < len(keys)) & (keys.take(after, mode="clip") - at <= timeout)
    placed = actions.select(
        view=pl.Series(rows.take(after - follows, mode="clip")),
        text=c("act") + c("host").replace(main_host, "") + c("url"),
    ).filter(follows | precedes)
    # Sorted, with what a person did before what a page did, so that those are the last to be cut.
    kept = c("text").unique().sort(descending=True).head(MOST_ACTIONS).str.join(SEPARATOR)
    joined = placed.group_by("view").agg(kept)
    return texts.scatter(joined["view"], joined["text"].cast(pl.Categorical))
