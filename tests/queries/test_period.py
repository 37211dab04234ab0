from dataclasses import replace
from datetime import UTC, date, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiling.core.errors import InputError
from profiling.queries.period import read_period

SPAN = (date(2026, 1, 10), date(2026, 3, 29))
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.mark.parametrize(
    ("query", "label"),
    [
        ({}, "2 Mar to 29 Mar 2026"),
        ({"period": "1d"}, "29 Mar 2026"),
        ({"period": "month"}, "1 Mar to 29 Mar 2026"),
        ({"period": "365d"}, "10 Jan to 29 Mar 2026"),
        ({"from": "2026-03-20"}, "20 Mar to 29 Mar 2026"),
        ({"from": "2026-01-02", "to": "2025-12-30"}, "30 Dec 2025 to 2 Jan 2026"),
    ],
)
def test_periods_are_set_by_the_data_and_not_by_today(query, label):
    assert read_period(query, SPAN, BERLIN).label == label


def test_a_day_is_the_sites_even_when_its_clocks_change():
    day = read_period({"period": "1d"}, SPAN, BERLIN)
    assert day.end.astimezone(UTC) - day.start.astimezone(UTC) == timedelta(hours=23)


@pytest.mark.parametrize(("preset", "comparable"), [("30d", True), ("90d", False)])
def test_counts_are_compared_only_where_the_logs_cover_both_periods(preset, comparable):
    assert read_period({"period": preset}, SPAN, BERLIN).is_comparable == comparable


def test_a_missing_log_stops_counts_from_being_compared():
    week = read_period({"period": "7d"}, SPAN, BERLIN)
    assert not replace(week, gaps=frozenset({date(2026, 3, 20)})).is_comparable


@pytest.mark.parametrize("query", [{"from": "soon"}, {"to": "0001-01-01"}, {"period": "5d"}])
def test_a_bad_range_is_refused_in_words(query):
    with pytest.raises(InputError, match="must"):
        read_period(query, SPAN, BERLIN)


@given(st.tuples(*[st.dates(date(1970, 1, 1), date(2199, 12, 31))] * 2))
def test_the_period_before_is_as_long_and_ends_where_this_begins(days):
    period = read_period(dict(zip(("from", "to"), map(str, days), strict=True)), SPAN, BERLIN)
    assert (period.previous.days, period.previous.end) == (period.days, period.start)
