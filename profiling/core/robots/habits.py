"""What each visitor did on one day, counted in one pass over the requests in time order."""

from typing import Any

import numpy as np
import polars as pl

from profiling.core.compiled import inner, kernel
from profiling.core.durations import SECOND_MS
from profiling.core.pages.clicks import LOADING_MS
from profiling.core.pages.traits import NOT_A_PAGE, Sender, Trait
from profiling.core.visitors.chains import NO_ROW
from profiling.core.visitors.lines import Lines, Method

COUNTS = {
    "requests": np.int32,
    "rested": np.int32,  # seconds, in spells of a few or more, in which it asked for nothing
    "embedded": np.int32,
    "rendered": np.int32,  # embedded, with a page or a style sheet as referrer
    "icons": np.int32,
    "asks": np.int32,  # requests for anything else; the counts below are of these
    "missing": np.int32,
    "feeds": np.int32,
    "robots_txt": np.int32,
    "robots_txt_first": np.int32,  # before any asset
    "logins": np.int32,
    "admin_logins": np.int32,
    "admin_pages": np.int32,
    "probes": np.int32,
    "comments": np.int32,
    "hasty_posts": np.int32,  # comments that were sent within moments of arriving
    "pauses": np.int16,
    "even_pauses": np.int16,  # as long as the one before
    "views": np.int32,  # the counts below are of these
    "documents": np.int32,
    "revalidated": np.int32,
    "referred": np.int32,
    "searched": np.int32,
    "sources": np.int32,  # arrivals from another referrer than the time before, other than a search
    "links": np.int32,  # referred by another page that the visitor had opened
    "slow_links": np.int32,
    "most_in_burst": np.int32,  # moves to another page
    "most_in_stretch": np.int32,
    "pages": np.int64,  # a bit for each page viewed; some pages share one
    "entry": np.int32,  # the row of the first
}
_STATE = (
    *("arrival", "last_request", "last_time", "last_pause", "last_target", "last_source"),
    *("burst_start", "in_burst", "stretch_start", "in_stretch"),
)
HABITS = np.dtype([*COUNTS.items(), *((name, np.int32) for name in _STATE)], align=True)
REST_SECONDS, HASTY_SECONDS, SHORTEST_PAUSE = 3, 10, 20
BURST_SECONDS, STRETCH_SECONDS = 60, 1200

# numba takes plain numbers only.
EMBEDDED, ICON, FEED = int(Trait.EMBEDDED), int(Trait.ICON), int(Trait.FEED)
ROBOTS_TXT, DOCUMENT, FILE = int(Trait.ROBOTS_TXT), int(Trait.DOCUMENT), int(NOT_A_PAGE | Trait.API)
LOGIN, ADMIN_LOGIN, ADMIN = int(Trait.LOGIN), int(Trait.ADMIN_LOGIN), int(Trait.ADMIN)
EXPLOIT, SECRET, COMMENT = int(Trait.EXPLOIT), int(Trait.SECRET), int(Trait.COMMENT)
MAYBE_ADMIN = int(Trait.MAYBE_ADMIN)
POST, NONE, SEARCH, PAGE = int(Method.POST), int(Sender.NONE), int(Sender.SEARCH), int(Sender.PAGE)


def count_habits(
    lines: Lines,
    visitor: np.ndarray,
    traits: np.ndarray,
    senders: np.ndarray,
    parent: np.ndarray,
    clicks: np.ndarray,
    bits: np.ndarray,
) -> pl.DataFrame:
    """A row for each visitor. `bits` has a number below 64 for each of the lines' targets."""
    habits = np.zeros(visitor.max() + 1, HABITS)
    columns = (lines.time, lines.method, lines.status, lines.target.codes, lines.referrer.codes)
    _count(habits, visitor, *columns, traits, senders, parent, clicks, bits)
    return pl.DataFrame({name: habits[name] for name in COUNTS})


@kernel
def _count(
    habits: np.ndarray,
    visitor: np.ndarray,
    times: np.ndarray,
    methods: np.ndarray,
    statuses: np.ndarray,
    targets: np.ndarray,
    referrers: np.ndarray,
    traits: np.ndarray,
    senders: np.ndarray,
    parent: np.ndarray,
    clicks: np.ndarray,
    bits: np.ndarray,
) -> None:
    for row in range(len(visitor)):
        own, click, status = habits[visitor[row]], clicks[row], statuses[row]
        now = times[row] // SECOND_MS - times[0] // SECOND_MS
        rest = now - own.last_request if own.requests else 0
        own.rested += rest if rest >= REST_SECONDS else 0
        own.requests += 1
        own.last_request = now
        if traits[row] & (EMBEDDED | ICON) and not traits[row] & SECRET:
            # A missing asset is all that a full cache lets through.
            is_loaded = traits[row] & EMBEDDED > 0 and (status < 400 or parent[row] != NO_ROW)
            own.embedded += is_loaded
            own.rendered += is_loaded and senders[row] > SEARCH
            own.icons += traits[row] & ICON > 0
        else:
            _count_ask(own, traits[row], methods[row], status, senders[row], now)
        if click.shown:
            page = click.page
            _count_origin(own, click, clicks, targets, referrers, senders[page])
            own.entry = own.entry if own.views else row
            own.documents += traits[page] & DOCUMENT > 0
            own.admin_pages += traits[page] & ADMIN > 0 and (
                click.is_named or senders[page] == PAGE
            )
            own.revalidated += status == 304
            own.pages |= 1 << np.int64(bits[targets[page]])
            _count_view(own, targets[page], now)


@inner
def _count_ask(own: Any, traits: int, method: int, status: int, sender: int, now: int) -> None:
    own.arrival = own.arrival if own.asks else now
    own.missing += status == 404
    own.feeds += traits & FEED > 0
    own.robots_txt += traits & ROBOTS_TXT > 0
    own.robots_txt_first += traits & ROBOTS_TXT > 0 and not own.embedded
    own.logins += traits & ADMIN_LOGIN > 0 or (traits & LOGIN > 0 and method == POST)
    own.admin_logins += traits & ADMIN_LOGIN > 0
    # Many sites answer 200 whatever is asked for, but none of them links to an exploit.
    is_exploit = traits & EXPLOIT > 0 and (status >= 400 or sender == NONE)
    own.probes += traits & SECRET > 0 or is_exploit or (status == 404 and traits & ADMIN_LOGIN > 0)
    if method == POST and traits & COMMENT and not traits & FILE:
        own.comments += 1
        own.hasty_posts += now - own.arrival <= HASTY_SECONDS
    # Documentation lives under /admin/ too, but only staff sign in or save there.
    own.admin_pages += method == POST and traits & MAYBE_ADMIN > 0 and status in (302, 303)
    pause = now - own.last_time
    if own.asks and pause >= SHORTEST_PAUSE:
        own.pauses += 1
        own.even_pauses += abs(pause - own.last_pause) <= 2 + pause // 20
        own.last_pause = pause
    own.asks += 1
    own.last_time = now


@inner
def _count_origin(
    own: Any, click: Any, clicks: Any, targets: Any, referrers: Any, sender: int
) -> None:
    page, origin = click.page, click.origin
    own.referred += sender != NONE
    own.searched += sender == SEARCH
    if (
        origin != NO_ROW
        and targets[origin] != targets[page]
        and referrers[origin] != referrers[page]
    ):
        delay = click.shown - clicks[origin].shown
        own.links += 1
        own.slow_links += delay > LOADING_MS
    elif sender == PAGE and (not own.sources or referrers[page] != own.last_source):
        own.sources += 1
        own.last_source = referrers[page]


@inner
def _count_view(own: Any, target: int, now: int) -> None:
    if not own.views or now - own.burst_start >= BURST_SECONDS:
        own.burst_start, own.in_burst = now, 0
    if not own.views or now - own.stretch_start >= STRETCH_SECONDS:
        own.stretch_start, own.in_stretch = now, 0
    if own.views and target != own.last_target:
        own.in_burst += 1
        own.in_stretch += 1
        own.most_in_burst = max(own.most_in_burst, own.in_burst)
        own.most_in_stretch = max(own.most_in_stretch, own.in_stretch)
    own.views += 1
    own.last_target = target
