from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiling.core.sessions.table import Sessions
from profiling.core.streams import window
from profiling.core.streams.prototypes import Prototypes
from tests.support.traffic import MONDAY

pages = st.sampled_from("abcdefg")
visits = st.lists(st.lists(pages, max_size=7), min_size=1, max_size=8)
page_sets = st.lists(st.frozensets(pages, min_size=1), min_size=1, max_size=6)


def move_on(moving, day, visits):
    moving.add(MONDAY + timedelta(day), moving.numbered(Sessions.from_lists(visits)))


def plain_count(visits, prototypes):
    counts = [0] * len(prototypes)
    for visit in map(set, visits):
        matches = [len(visit & each) / max(len(visit), len(each)) for each in prototypes]
        counts[np.argmax(matches)] += max(matches) >= 0.5
    return counts


@given(st.lists(visits, min_size=2, max_size=6), page_sets, st.data())
def test_counts_equal_a_plain_count_however_the_profiles_change(days, pool, data):
    moving = window.Window()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(window, "DAYS", 3)
        for day, today in enumerate(days):
            move_on(moving, day, today)
            chosen = data.draw(st.lists(st.sampled_from(pool), min_size=1))
            counts = moving.count(Prototypes(map(sorted, chosen), moving.vocabulary))
            assert counts.T.tolist() == [plain_count(each, chosen) for each in days[: day + 1][-3:]]


def test_the_window_is_bounded_in_days_sessions_and_pages(monkeypatch):
    monkeypatch.setattr(window, "SAMPLE", 10)
    moving = window.Window()
    for day in range(100):
        move_on(moving, day, [[f"/{day}/{number}"] for number in range(50)])
    assert len(moving.views) == 10 * window.DAYS
    assert len(moving.vocabulary) < 3 * len(moving.views)
    assert moving.totals.tolist() == [50] * window.DAYS
