import re
from itertools import cycle

import pytest

from profiling.core.sessions.summary import BEHIND_PROXY
from tests.support.intake import FIREFOX, SITE, line, read, visit, visits

PATHS = [[f"/{n % 7}", f"/{n % 5}/more", "/contact"] for n in range(30)]
LINES = [
    each
    for n, path in enumerate(PATHS)
    for each in visit(*path, at=20 * n, who=n, agent=f"{FIREFOX}{n % 6}")
]


@pytest.mark.parametrize("proxies", [1, 3, 50])
def test_sessions_are_rebuilt_from_agents_and_referrers(proxies):
    edges = cycle(f"203.0.113.{n}" for n in range(proxies))
    reading = read([re.sub(r"^\S+", next(edges), each) for each in LINES])
    assert visits(reading.sessions) == PATHS
    assert BEHIND_PROXY in reading.receipt.warnings
    # One person's sessions must not count as several people's.
    assert len({visitor & 0xFFFF_FFFF for visitor in reading.sessions.visitors}) == 6


def test_a_few_assets_from_other_addresses_make_no_proxy():
    scans = [
        line(
            "/site.css",
            at=20 * n + 2,
            who=99,
            agent=f"{FIREFOX}{n % 6}",
            referrer=SITE + PATHS[n][0],
        )
        for n in range(4)
    ]
    assert read(LINES + scans).receipt.warnings == []
