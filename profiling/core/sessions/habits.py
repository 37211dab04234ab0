"""What each visitor did on one day, counted in one pass over the requests in time order."""

from typing import Any

import numpy as np

from profiling.core.compiled import inner, kernel
from profiling.core.durations import SECOND_MS
from profiling.core.sessions.lines import Method
from profiling.core.sessions.targets import Trait

COUNTS = {
    "requests": np.int32,
    "embedded": np.int32,
    "icons": np.int32,
    "asks": np.int32,  # requests for anything else; the counts below are of these
    "missing": np.int32,
    "feeds": np.int32,
    "robots_txt": np.int32,
    "logins": np.int32,
    "admin_logins": np.int32,
    "probes": np.int32,
    "pauses": np.int16,
    "even_pauses": np.int16,  # as long as the one before
    "views": np.int32,  # the counts below are of these
    "documents": np.int32,
    "revalidated": np.int32,
    "referred": np.int32,
    "searched": np.int32,
    "links": np.int32,  # referred by the page before
    "most_in_burst": np.int32,  # moves to another page
    "most_in_stretch": np.int32,
    "pages": np.int64,  # a bit for each page viewed; some pages share one
    "last_referrer": np.int32,
}
_STATE = (
    *("last_time", "last_pause", "last_target", "last_path"),
    *("burst_start", "in_burst", "stretch_start", "in_stretch"),
)
HABITS = np.dtype([*COUNTS.items(), *((name, np.int32) for name in _STATE)])
TARGET = np.dtype([("traits", np.int16), ("path", np.int32), ("bit", np.int8)])

NO_REFERRER, SEARCH, ELSEWHERE = -1, -2, -3
"""In place of the path that a request came from."""
SHORTEST_PAUSE, BURST_SECONDS, STRETCH_SECONDS = 20, 60, 1200

# numba takes plain numbers only.
EMBEDDED, ICON, FEED = int(Trait.EMBEDDED), int(Trait.ICON), int(Trait.FEED)
ROBOTS_TXT, DOCUMENT = int(Trait.ROBOTS_TXT), int(Trait.DOCUMENT)
LOGIN, ADMIN_LOGIN = int(Trait.LOGIN), int(Trait.ADMIN_LOGIN)
EXPLOIT, SECRET, POST = int(Trait.EXPLOIT), int(Trait.SECRET), int(Method.POST)


@kernel
def count_habits(
    habits: np.ndarray,
    visitors: np.ndarray,
    is_view: np.ndarray,
    times: np.ndarray,
    methods: np.ndarray,
    statuses: np.ndarray,
    targets: np.ndarray,
    referrers: np.ndarray,
    known: np.ndarray,
    origins: np.ndarray,
) -> None:
    """Fill in `habits`. `known` has a row for each target, and `origins` for each referrer."""
    for row in range(len(visitors)):
        own, target, status = habits[visitors[row]], known[targets[row]], statuses[row]
        traits, now = target.traits, times[row] // SECOND_MS - times[0] // SECOND_MS
        own.requests += 1
        own.last_referrer = referrers[row]
        if traits & (EMBEDDED | ICON) and not traits & SECRET:
            own.embedded += traits & EMBEDDED > 0 and status < 400
            own.icons += traits & ICON > 0
            continue
        _count_ask(own, traits, methods[row], status, now)
        if is_view[row]:
            _count_view(own, targets[row], target, origins[referrers[row]], status, now)


@inner
def _count_ask(own: Any, traits: int, method: int, status: int, now: int) -> None:
    own.missing += status == 404
    own.feeds += traits & FEED > 0
    own.robots_txt += traits & ROBOTS_TXT > 0
    own.logins += traits & ADMIN_LOGIN > 0 or (traits & LOGIN > 0 and method == POST)
    own.admin_logins += traits & ADMIN_LOGIN > 0
    is_absent = status >= 400 if traits & EXPLOIT else status == 404 and traits & ADMIN_LOGIN > 0
    own.probes += traits & SECRET > 0 or is_absent
    pause = now - own.last_time
    if own.asks and pause >= SHORTEST_PAUSE:
        own.pauses += 1
        own.even_pauses += abs(pause - own.last_pause) <= 2 + pause // 20
        own.last_pause = pause
    own.asks += 1
    own.last_time = now


@inner
def _count_view(own: Any, code: int, target: Any, origin: int, status: int, now: int) -> None:
    own.documents += target.traits & DOCUMENT > 0
    own.revalidated += status == 304
    own.referred += origin != NO_REFERRER
    own.searched += origin == SEARCH
    if not own.views or now - own.burst_start >= BURST_SECONDS:
        own.burst_start, own.in_burst = now, 0
    if not own.views or now - own.stretch_start >= STRETCH_SECONDS:
        own.stretch_start, own.in_stretch = now, 0
    if own.views and code != own.last_target:
        own.links += origin == own.last_path
        own.in_burst += 1
        own.in_stretch += 1
        own.most_in_burst = max(own.most_in_burst, own.in_burst)
        own.most_in_stretch = max(own.most_in_stretch, own.in_stretch)
    own.views += 1
    own.pages |= 1 << np.int64(target.bit)
    own.last_target, own.last_path = code, target.path
