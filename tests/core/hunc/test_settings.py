from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from profiling.core.errors import InputError
from profiling.core.hunc.mining import mine
from profiling.core.hunc.settings import TOP_DOWN, HuncSettings
from profiling.core.sessions.table import Sessions
from profiling.core.synthetic.planted import plant
from tests.support.traffic import loosely_planted

OF_THE_TREE = {
    "levels": 1,
    "similarity": "minpc",
    "hierarchy": TOP_DOWN,
    "max_interests": 2,
    "split_size": 10_000,
    "split_variance": 0.9,
    "min_similarity": 0.7,
    "min_sessions": 60,
    "min_share": 0.06,
    "max_journeys": 5,
    "max_landings": 1,
    "scale": 0.5,
    "core_weight": 0.9,
}
OF_THE_SEARCH = {
    "seed": 1,
    "population": 2,
    "generations": 0,
    "rounds": 1,
    "crossover": 0,
    "mutation": 1,
}
PLAIN = loosely_planted(1500, landings=0.1).sessions
ROOMY = HuncSettings(max_journeys=300, min_sessions=3, min_share=0, resamples=1)


@cache
def hard_sessions():
    """Interests that shade into one another, so that no two searches end on the same peaks."""
    random = np.random.default_rng(0)
    pages = random.integers(0, 1500, (5000, 1)) + random.integers(0, 14, (5000, 7))
    return Sessions.from_lists([f"/{page}" for page in row] for row in pages)


@cache
def profiles(sessions, settings):
    """Less their steadiness, which any use of the random numbers would change."""
    return [replace(p, steadiness=0, weak=False) for p in mine(sessions, settings).profiles]


def test_every_setting_is_tried_here():
    assert {*OF_THE_TREE, *OF_THE_SEARCH, "resamples"} == set(HuncSettings.options())


@pytest.mark.parametrize(("name", "value"), OF_THE_TREE.items())
def test_a_setting_changes_the_tree(name, value):
    assert profiles(PLAIN, HuncSettings(**{name: value})) != profiles(PLAIN, HuncSettings())


@pytest.mark.parametrize(("name", "value"), OF_THE_SEARCH.items())
def test_a_setting_of_the_search_changes_which_faint_groups_are_found(name, value):
    changed = replace(ROOMY, **{name: value})
    assert profiles(hard_sessions(), changed) != profiles(hard_sessions(), ROOMY)


def test_resamples_change_only_the_steadiness():
    more = HuncSettings(resamples=6)
    assert profiles(PLAIN, more) == profiles(PLAIN, HuncSettings())
    assert mine(PLAIN, more) != mine(PLAIN)


@pytest.mark.parametrize("stop", [{"split_size": 5000}, {"split_variance": 0.9}])
def test_the_recursion_stops_at_a_small_or_tight_profile(stop):
    sessions, settings = plant(1500).sessions, HuncSettings(hierarchy=TOP_DOWN)
    whole, stopped = mine(sessions, settings), mine(sessions, replace(settings, **stop))
    assert (whole.depth, len(whole.leaves)) == (2, 12)
    assert (stopped.depth, len(stopped.leaves)) == (1, 4)


@pytest.mark.parametrize("name", HuncSettings.options())
def test_a_bad_value_is_refused_by_its_label(name):
    option, _ = HuncSettings.options()[name]
    with pytest.raises(InputError, match=option.label):
        HuncSettings(**{name: -1})
