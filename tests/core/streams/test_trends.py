from datetime import timedelta

import numpy as np
import pytest

from profiling.core.streams.state import dump_trends, load_trends
from profiling.core.streams.trends import Trends
from profiling.core.synthetic import shop
from profiling.core.synthetic.demo import make_demo
from tests.support.traffic import MONDAY, by_day, changes_in, restless, traffic

KINDS = {"appears": "new", "grows": "growing", "fades": "fading", "goes": "gone", "returns": "back"}


def closest(groups, profile):
    return max(groups, key=lambda group: len(profile.urls.keys() & group.urls))


def told(rates):
    """Each change as its group, its kind and its first day."""
    sessions, groups = traffic(rates)
    return [
        (
            groups.index(closest(groups, seen.profile)),
            seen.change.kind,
            (seen.change.since - MONDAY).days,
        )
        for _, seen in changes_in(sessions)
    ]


@pytest.mark.parametrize("seed", [0, 1])
def test_the_demos_changes_are_the_planted_ones(seed):
    demo = make_demo(MONDAY + timedelta(seed * 4), seed)
    found = {
        (closest(shop.GROUPS, seen.profile).name, seen.change.kind): seen.change.since
        for _, seen in changes_in(demo.sessions)
    }
    assert found.keys() == {(change.group, KINDS[change.kind]) for change in shop.CHANGES}
    for change in shop.CHANGES:
        error = (found[change.group, KINDS[change.kind]] - demo.first_day).days - change.day
        assert abs(error) <= (10 if change.kind in ("grows", "fades") else 2)


@pytest.mark.parametrize(("daily", "spread"), [(50, 0), (50, 0.3), (1000, 0), (1000, 0.3)])
def test_steady_traffic_with_a_weekly_rhythm_has_no_changes(daily, spread):
    assert told(restless(100, 10, daily, spread)) == []


@pytest.mark.parametrize(("daily", "days"), [(50, 42), (50_000, 24)])
def test_the_default_memory_suits_small_and_large_sites(daily, days):
    rates = np.full((days, 6), daily / 5)
    rates[:18, 0] = rates[18:, 1] = 0
    assert sorted(told(rates)) == [(0, "new", 18), (1, "gone", 18)]


@pytest.mark.parametrize("days", [1, 2])
def test_a_short_burst_is_no_change(days):
    rates = np.full((40, 5), 60.0)
    rates[25 : 25 + days, 0] *= 10
    assert told(rates) == []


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


def test_a_gone_profile_is_not_current_although_the_network_remembers_it():
    rates = np.full((26, 3), 200.0)
    rates[20:, 0] = 0
    trends = Trends(memory_days=30)
    *_, last = [trends.learn_day(*day) for day in by_day(traffic(rates)[0])]
    assert (len(trends.tracker.profiles()), sum(seen.is_current for seen in last)) == (3, 2)


def test_an_unfinished_day_is_not_judged():
    rates = np.full((23, 3), 200.0)
    rates[20:, 0] = 0
    *earlier, last = by_day(traffic(rates)[0])
    trends = Trends()
    for day in earlier:
        trends.learn_day(*day)
    twin = load_trends(dump_trends(trends))
    assert any(seen.change for seen in trends.learn_day(*last))
    assert not any(seen.change for seen in twin.learn_day(*last, complete=False))


def test_saving_every_night_equals_one_unbroken_pass():
    whole, broken = Trends(), Trends()
    for day in by_day(make_demo(scale=0.5).sessions):
        broken = load_trends(dump_trends(broken))
        assert broken.learn_day(*day) == whole.learn_day(*day)
    assert dump_trends(broken) == dump_trends(whole)
