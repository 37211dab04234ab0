from datetime import date, timedelta

import pytest

from profiling.charts.traffic import day_axis


@pytest.mark.parametrize(
    ("count", "apart", "has_year"), [(30, 1, False), (20, 30, True), (3, 280, True)]
)
def test_an_axis_names_the_year_when_its_days_span_a_long_time(count, apart, has_year):
    days = [date(2025, 1, 1) + timedelta(apart * number) for number in range(count)]
    assert ("%Y" in day_axis(days)["tickformat"]) == has_year
