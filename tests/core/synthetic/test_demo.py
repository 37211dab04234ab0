from itertools import pairwise

import numpy as np
import pytest

from profiling.core.durations import DAY_SECONDS
from profiling.core.synthetic import shop
from profiling.core.synthetic.demo import make_demo
from profiling.core.synthetic.planted import midnight


@pytest.fixture(scope="module")
def demo():
    return make_demo()


@pytest.mark.parametrize("change", shop.CHANGES, ids=lambda change: f"{change.group} {change.kind}")
def test_each_listed_change_is_in_the_traffic(demo, change):
    number = [group.name for group in shop.GROUPS].index(change.group)
    days = (demo.sessions.starts[demo.truth == number] - midnight(demo.first_day)) // DAY_SECONDS
    daily = np.bincount(days, minlength=shop.DAYS)
    before, after = daily[change.day - 7 : change.day], daily[change.day : change.day + 21]
    assert {
        "appears": daily[: change.day].sum() == 0 < after[0],
        "returns": before.sum() == 0 < min(after[0], daily[0]),
        "goes": after.sum() == 0 < before.sum(),
        "grows": after[-7:].sum() > 2 * before.sum(),
        "fades": after[-7:].sum() < before.sum() / 2,
    }[change.kind]


def test_most_visitors_take_the_detours(demo):
    clicks = [pair for n in range(len(demo.sessions)) for pair in pairwise(demo.sessions.visit(n))]
    for detour in shop.DETOURS:
        direct = clicks.count((detour.source, detour.target))
        assert clicks.count((detour.source, detour.via[0])) > 3 * direct > 0


def test_the_gone_page_ends_as_not_found(demo):
    statuses = [request.status for request in sorted(demo.requests) if request.target == shop.GONE]
    assert statuses == sorted(statuses)
    assert set(statuses) == {200, 404}
