"""What holds for the tree of any sessions, under any settings."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from profiling.core.hunc.mining import mine
from profiling.core.hunc.settings import BOTTOM_UP, HIERARCHIES, HuncSettings
from profiling.core.profiles import INTEREST, JOURNEY, LANDING, REST
from profiling.core.sessions.table import Sessions
from profiling.core.similarity import SIMILARITIES
from profiling.core.synthetic.planted import plant
from tests.support.traffic import articles, loosely_planted

urls = st.sampled_from(["/", *(f"/{folder}/{page}" for folder in "abc" for page in "wxyz")])
repeated = st.lists(st.tuples(st.lists(urls, max_size=5), st.integers(1, 15)), max_size=15)
any_sessions = repeated.map(lambda kinds: [visit for visit, times in kinds for _ in range(times)])
any_settings = st.builds(
    HuncSettings,
    levels=st.integers(1, 4),
    similarity=st.sampled_from(list(SIMILARITIES)),
    hierarchy=st.sampled_from(list(HIERARCHIES)),
    split_size=st.sampled_from([0, 30]),
    min_similarity=st.sampled_from([0.05, 0.4, 0.9]),
    min_sessions=st.integers(2, 6),
    max_journeys=st.sampled_from([1, 70]),
    max_landings=st.sampled_from([0, 30]),
    population=st.sampled_from([2, 7]),
    generations=st.integers(0, 3),
    resamples=st.just(1),
)


@settings(max_examples=150)
@given(any_sessions, any_settings)
def test_a_tree_accounts_for_every_session(visits, chosen):
    tree = mine(visits, chosen)
    counts = Counter(tree.assign(Sessions.from_lists(visits)).profiles.tolist())
    assert counts == Counter({0: tree.unassigned} | {p.id: p.sessions for p in tree.leaves})
    assert sorted(tree.by_id) == list(range(1, len(tree.profiles) + 1))
    assert len({profile.name for profile in tree.profiles}) == len(tree.profiles)
    assert tree.depth <= chosen.levels
    assert all(leaf.sessions >= chosen.min_sessions for leaf in tree.specific_leaves)
    assert tree.reason or len(tree.leaves) > 1 or tree.is_broad(tree.leaves[0])
    for profile in tree.profiles:
        assert 0 <= profile.core_sessions <= profile.sessions > 0
        assert 0 <= profile.steadiness <= 1
        if children := tree.children(profile.id):
            assert len(children) > 1
            assert profile.sessions == sum(child.sessions for child in children)
            assert {child.level for child in children} == {profile.level + 1}
            assert profile.kind == INTEREST or {child.kind for child in children} == {profile.kind}
        assert len(profile.name) <= 40


def test_the_measures_are_those_of_the_paper():
    sessions = loosely_planted(800, groups=4).sessions
    tree = mine(sessions)
    assigned, weights = tree.assign(sessions)
    for leaf in tree.specific_leaves:
        centre = set(leaf.prototypes[0])
        members = [set(sessions.visit(n)) for n in np.flatnonzero(assigned == leaf.id)]
        squared = [(1 - len(m & centre) / math.sqrt(len(m) * len(centre))) ** 2 for m in members]
        variance = np.mean(squared)
        robust = np.exp(-np.array(squared) / (2 * max(variance, 1e-9)))
        assert leaf.variance == pytest.approx(variance, abs=1e-6)
        assert leaf.robust_sessions == pytest.approx(robust.sum(), abs=0.06)
        assert leaf.core_sessions == (robust > 0.6).sum()
        assert weights[assigned == leaf.id] == pytest.approx(robust, abs=1e-3)
        for url, share in leaf.urls.items():
            assert share == pytest.approx(np.mean([url in m for m in members]), abs=1e-4)


def test_a_parent_weighs_pages_over_all_its_sessions_and_is_looser_than_its_children():
    tree = mine(plant(1000).sessions)
    parent = tree.profiles[0]
    children, hub = tree.children(parent.id), next(iter(parent.urls))
    holders = sum(child.urls[hub] * child.sessions for child in children)
    assert parent.urls[hub] == pytest.approx(holders / parent.sessions, abs=1e-3)
    assert parent.variance > max(child.variance for child in children)


def test_fewer_levels_give_a_cut_of_the_same_tree():
    sessions = plant(1500, landings=0.2).sessions
    whole, cut = mine(sessions), mine(sessions, HuncSettings(levels=1))
    assert cut == whole.cut(1)
    assert len(cut.profiles) < len(whole.leaves)
    roots = {leaf.id: root.id for root in whole.children(None) for leaf in whole.leaves_below(root)}
    expected = [roots.get(leaf, 0) for leaf in whole.assign(sessions).profiles.tolist()]
    assert cut.assign(sessions).profiles.tolist() == expected


@pytest.mark.parametrize("stop", [{"levels": 1}, {"split_size": 5000}])
def test_a_cut_changes_no_sessions_fit(stop):
    sessions = plant(1500).sessions
    whole, cut = mine(sessions), mine(sessions, HuncSettings(**stop))
    assert len(cut.leaves) < len(whole.leaves)
    assert cut.assign(sessions).weights.tolist() == whole.assign(sessions).weights.tolist()


def test_inside_an_interest_journeys_come_before_landings_and_the_rest_is_last():
    journeys = [[f"/{topic}-{step}" for step in "abc"] for topic in ("spark", "spring", "mongodb")]
    tree = mine(articles() + journeys * 8, HuncSettings(max_landings=4, max_interests=3))
    assert [child.kind for child in tree.children(1)] == [JOURNEY, LANDING, REST]


def test_bottom_up_puts_journeys_before_landings():
    tree = mine(plant(1500, landings=0.6).sessions, HuncSettings(hierarchy=BOTTOM_UP))
    lands = [profile.kind == LANDING for profile in tree.profiles]
    assert lands == sorted(lands)
    assert sum(lands) == 10


@pytest.mark.parametrize("length", [2, 3])
def test_a_session_as_near_to_a_journey_as_to_a_landing_joins_the_journey(length):
    journey = [f"/{page}" for page in range(length**2)]
    visits = [journey] * 30 + [journey[:1]] * 30 + [["/x", "/y"]] * 20 + [journey[:length]] * 2
    tree = mine(visits)
    assert [(leaf.kind, leaf.sessions) for leaf in tree.leaves] == [
        (JOURNEY, 32),
        (LANDING, 30),
        (JOURNEY, 20),
    ]
    assert tree.assign(Sessions.from_lists(visits[-1:])).profiles.tolist() == [tree.leaves[0].id]


def test_new_sessions_with_unknown_pages_are_assigned_or_left_out():
    tree = mine([["/a", "/b"]] * 20 + [["/c", "/d"]] * 10)
    later = Sessions.from_lists([["/d", "/c", "/d"], ["/new"], ["/a", "/b", "/new"], []])
    assert tree.assign(later).profiles.tolist() == [2, 0, 1, 0]
