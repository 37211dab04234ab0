import numpy as np
import pytest

from tests.support.traffic import MONDAY, changes_in, restless


def told(rates, seed=0):
    """Each change as its group, its kind and its first day."""
    found = changes_in(rates, seed)
    return [(group, change.kind, (change.since - MONDAY).days) for group, change in found]


@pytest.mark.parametrize(("daily", "spread"), [(50, 0), (50, 0.3), (1000, 0), (1000, 0.3)])
def test_steady_traffic_with_a_weekly_rhythm_has_no_changes(daily, spread):
    assert told(restless(100, 10, daily, spread)) == []


@pytest.mark.parametrize(("daily", "days"), [(50, 42), (50_000, 24)])
def test_a_group_that_comes_and_one_that_goes_are_found_on_small_and_large_sites(daily, days):
    rates = np.full((days, 6), daily / 5)
    rates[:18, 0] = rates[18:, 1] = 0
    assert sorted(told(rates)) == [(0, "new", 18), (1, "gone", 18)]


@pytest.mark.parametrize("days", [1, 2, 4])
def test_a_few_high_days_are_one_burst(days):
    rates = np.full((40, 5), 60.0)
    rates[25 : 25 + days, 0] *= 10
    assert told(rates) == [(0, "burst", 25)]


def test_a_site_that_triples_as_a_whole_has_no_changes():
    rates = np.full((40, 5), 60.0)
    rates[20:] *= 3
    assert told(rates) == []


def test_a_huge_newcomer_does_not_make_the_others_fade():
    rates = np.full((40, 5), 60.0)
    rates[:, 0] = np.where(np.arange(40) < 20, 0, 600)
    assert told(rates) == [(0, "new", 20)]


def test_a_weekday_profile_that_stops_is_gone():
    rates = np.full((50, 5), 60.0)
    rates[np.arange(50) % 7 > 4, 0] = rates[29:, 0] = 0
    assert told(rates) == [(0, "gone", 29)]


@pytest.mark.parametrize("seed", range(5))
def test_a_fifth_that_comes_or_goes_is_found_in_two_weeks(seed):
    rates = restless(13, 6, 200, 0.2, seed=seed)
    rates[:, :2] = 40
    rates[:7, 0] = rates[7:, 1] = 0
    assert sorted(told(rates, seed)) == [(0, "new", 7), (1, "gone", 7)]


def test_a_weekly_newsletter_is_no_burst():
    rates = np.full((40, 5), 60.0)
    rates[2::7, 0] *= 10
    assert told(rates) == []


def test_a_busy_day_for_the_whole_site_is_no_groups_burst():
    rates = np.full((40, 5), 60.0)
    rates[25] *= 10
    assert told(rates) == []


def test_a_burst_does_not_hide_a_later_step():
    rates = np.full((40, 5), 60.0)
    rates[10, 0] *= 30
    rates[25:, 0] *= 3
    assert told(rates) == [(0, "burst", 10), (0, "growing", 25)]
