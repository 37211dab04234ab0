import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from profiling.core.durations import DAY_SECONDS
from profiling.core.synthetic.planted import LANDING, NOISE, plant


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 300), st.integers(1, 30), st.floats(0, 1), st.integers(0, 99))
def test_sessions_are_never_empty_and_come_in_order_of_start(count, groups, noise, seed):
    sessions = plant(count, groups=groups, noise=noise, pages=50, seed=seed).sessions
    assert len(sessions) == count
    assert (sessions.lengths > 0).all()
    assert (np.diff(sessions.starts) >= 0).all()
    assert len(set(sessions.urls)) == len(sessions.urls)


def test_members_open_their_groups_pages_and_at_most_one_other():
    planted = plant(500)
    for number in np.flatnonzero(planted.truth >= 0):
        own = planted.groups[planted.truth[number]].urls
        assert len(set(planted.sessions.visit(number)) - set(own)) <= 1


def test_shares_and_days_are_as_asked():
    planted = plant(20_000, noise=0.3, landings=0.1, days=10)
    assert (planted.truth == NOISE).mean() == pytest.approx(0.3, abs=0.02)
    assert (planted.truth == LANDING).mean() == pytest.approx(0.1, abs=0.02)
    assert (planted.sessions.lengths[planted.truth == LANDING] == 1).all()
    assert len(np.unique(planted.sessions.starts // DAY_SECONDS)) == 10


@pytest.mark.parametrize(("order", "direction"), [("forward", 1), ("reverse", -1)])
def test_groups_can_come_one_after_another(order, direction):
    truth = plant(2000, order=order).truth
    assert set(np.diff(truth[truth >= 0]).tolist()) == {0, direction}


def test_a_group_is_found_by_a_set_that_holds_most_of_its_pages():
    planted = plant(10)
    assert planted.found([planted.groups[3].urls[1:], planted.groups[5].urls[:2]]) == {3}
