from collections import defaultdict
from datetime import UTC, datetime
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiling.core.sessions import cutting
from tests.support.intake import (
    DAY,
    FIREFOX,
    HOUR,
    MIDNIGHT,
    MINUTE,
    START,
    line,
    read,
    visit,
    visits,
)


@pytest.fixture(autouse=True)
def each_day_is_cut_by_itself(monkeypatch):
    monkeypatch.setattr(cutting, "STRETCH_VIEWS", 1)


def test_a_session_ends_after_the_timeout():
    lines = [line("/a"), line("/b", at=30 * MINUTE), line("/c", at=60 * MINUTE + 1)]
    assert visits(read(lines).sessions) == [["/a", "/b"], ["/c"]]
    assert visits(read(lines, timeout_minutes=31).sessions) == [["/a", "/b", "/c"]]


def test_a_visitor_is_an_address_and_an_agent():
    lines = [line("/a"), line("/b", at=1, who=2), line("/c", at=2, agent=f"{FIREFOX}.1")]
    assert visits(read(lines).sessions) == [["/a"], ["/b"], ["/c"]]


def test_a_session_goes_on_past_midnight():
    assert visits(read(visit("/a", "/b", "/c", at=MIDNIGHT - 40)).sessions) == [["/a", "/b", "/c"]]


def test_a_pause_of_just_the_timeout_may_span_midnight():
    lines = [line("/a", at=MIDNIGHT - MINUTE), line("/b", at=MIDNIGHT + 29 * MINUTE)]
    assert visits(read(lines).sessions) == [["/a", "/b"]]


def test_a_visitor_who_never_pauses_gets_a_session_a_day():
    lines = [line(at=MIDNIGHT + at) for at in range(0, 3 * DAY, 20 * MINUTE)]
    assert read(lines, keep_robots=True).sessions.lengths.tolist() == [72, 72, 72]


def test_a_session_ends_where_a_time_zone_skips_a_day():
    midnight = (datetime(2011, 12, 30, 10, tzinfo=UTC) - START).total_seconds()
    lines = [line("/a", at=midnight - 1), line("/b", at=midnight), line("/c", at=midnight + DAY)]
    by_day = visits(read(lines, time_zone="Pacific/Apia").sessions)
    with patch.object(cutting, "STRETCH_VIEWS", 100):
        at_once = visits(read(lines, time_zone="Pacific/Apia").sessions)
    assert by_day == at_once == [["/a"], ["/b"], ["/c"]]


def test_pages_opened_in_one_second_are_in_the_same_order_however_they_were_logged():
    lines = [line("/plants/fern"), line("/plants/")]
    assert visits(read(lines).sessions) == [["/plants/", "/plants/fern"]]
    assert visits(read(lines[::-1]).sessions) == [["/plants/", "/plants/fern"]]


@given(
    st.lists(
        st.tuples(st.integers(0, 5 * HOUR), st.integers(1, 3), st.sampled_from("abc")), min_size=1
    )
)
def test_sessions_agree_with_the_definition(views):
    expected, last = defaultdict(list), {}
    for at, who, page in sorted(views):
        if who not in last or at - last[who] > 30 * MINUTE:
            expected[who].append([])
        expected[who][-1].append(f"/{page}")
        last[who] = at
    lines = [line(f"/{page}", MIDNIGHT - 2 * HOUR + at, who) for at, who, page in views]
    sessions = read(lines, keep_robots=True).sessions
    assert sorted(visits(sessions)) == sorted(each for own in expected.values() for each in own)
    assert sessions.starts.tolist() == sorted(sessions.starts)
