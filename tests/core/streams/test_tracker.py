import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from profiling.core.errors import InputError
from profiling.core.evaluation.tracking_scores import score_tracking, snapshots
from profiling.core.profiles import main_pages
from profiling.core.sessions.table import Sessions
from profiling.core.streams import state
from profiling.core.streams.index import ROWS, new_index
from profiling.core.streams.settings import TrackerSettings
from profiling.core.streams.state import dump_tracker, load_tracker
from profiling.core.streams.tracker import Tracker
from tests.support.traffic import loosely_planted

SHOP, HELP = ["/shop", "/cart", "/pay"], ["/help", "/faq", "/contact"]

pages = st.sampled_from([f"/{letter}" for letter in "abcdefghijkl"])
streams = st.lists(st.lists(pages, max_size=6), min_size=40, max_size=200)
crowded = st.builds(
    TrackerSettings,
    memory=st.sampled_from([10.0, 300.0]),
    similarity=st.sampled_from(["minpc", "cosine"]),
    cells=st.just(10),
    store=st.integers(0, 2),
    subnets=st.sampled_from([0, 3]),
    period=st.sampled_from([1, 7]),
)


def taught(visits, **settings):
    tracker = Tracker(TrackerSettings(**settings))
    tracker.learn_many(Sessions.from_lists(visits))
    return tracker


def ids(tracker):
    return {frozenset(main_pages(profile.urls)): profile.id for profile in tracker.profiles()}


def strangers(count, start=0):
    return [[f"/only/{number}", f"/once/{number}"] for number in range(start, start + count)]


@given(streams, crowded, st.integers(0, 40))
def test_one_by_one_with_a_save_on_the_way_equals_one_batch(visits, settings, stop):
    whole, broken = Tracker(settings), Tracker(settings)
    whole.learn_many(Sessions.from_lists(visits))
    for number, visit in enumerate(visits):
        if number == stop:
            broken = load_tracker(dump_tracker(broken))
        broken.learn_one(visit)
    assert broken.profiles() == whole.profiles()
    assert broken.stored_profiles() == whole.stored_profiles()
    assert broken.cells["stimulation"].tolist() == whole.cells["stimulation"].tolist()


@given(streams, crowded)
def test_the_index_lists_exactly_the_main_pages_of_living_cells(visits, settings):
    tracker = Tracker(settings)
    tracker.learn_many(Sessions.from_lists(visits))
    cells = tracker.cells
    assert (tracker.index.holders == new_index(cells, 0).holders).all()
    assert ((cells["size"] > 0) == cells["alive"]).all()
    numbers = cells["profile"][cells["profile"] > 0]
    assert len(set(numbers)) == len(numbers)


@given(streams, crowded)
def test_pages_that_share_a_row_of_the_index_are_not_confused(visits, settings):
    sessions = Sessions.from_lists(visits)
    plain, colliding = Tracker(settings), Tracker(settings)
    for place, url in enumerate(sessions.urls):
        colliding.vocabulary[url] = place * ROWS
    colliding.vocabulary.words = [url for url in sessions.urls for _ in range(ROWS)]
    colliding.index = new_index(colliding.cells, len(colliding.vocabulary.words))
    plain.learn_many(sessions)
    colliding.learn_many(sessions)
    assert colliding.profiles() == plain.profiles()


@given(streams, st.sampled_from(["minpc", "cosine"]), st.sampled_from([0.1, 0.375, 0.9]))
def test_skipping_cells_with_few_shared_pages_misses_no_match(visits, similarity, activation):
    """A single subnet shows a session to every cell that has any of its pages."""
    skipping = taught(visits, similarity=similarity, activation=activation)
    thorough = taught(visits, similarity=similarity, activation=activation, subnets=1)
    assert skipping.cells["weight"].tolist() == thorough.cells["weight"].tolist()


def test_weight_and_scale_follow_their_formulas():
    visits = [SHOP, SHOP, SHOP, SHOP[:2], SHOP, [*SHOP, "/a", "/b"], [*SHOP, "/c", "/d", "/e"]]
    weight, spread, scale = 0, 0, 0.15
    for visit in visits:
        distance = 1 - len(set(visit) & set(SHOP)) / max(len(visit), len(SHOP))
        activation = math.exp(-(distance**2) / (2 * scale))
        weight = weight * math.exp(-1 / 50) + activation
        spread = spread * math.exp(-1 / 50) + activation * distance**2
        scale = min(max((2 * spread + 0.15) / (weight + 1), 0.13), 0.2)
    [profile] = taught(visits, memory=50).profiles()
    assert (profile.robust_sessions, profile.variance) == pytest.approx((weight, scale))


@pytest.mark.parametrize("order", ["mixed", "forward", "reverse"])
@pytest.mark.parametrize("settings", [{}, {"subnets": 12}], ids=["index", "subnets"])
def test_planted_groups_are_followed(order, settings):
    planted = loosely_planted(4000, groups=12, order=order, seed=5)
    taken = list(snapshots(Tracker(TrackerSettings(**settings)), planted.sessions, 100))
    scores = score_tracking(taken, planted.truth, [g.urls for g in planted.groups], 300, 0.75)
    assert min(scores["recall"], scores["precision"], scores["steadiness"]) > 0.93
    assert (scores["stale"] or 0) < 0.05


def test_a_profile_fades_into_the_store_and_returns_with_its_id():
    tracker = taught([HELP] * 10 + [SHOP] * 10)
    before = ids(tracker)
    tracker.learn_many(Sessions.from_lists(strangers(3000)))
    assert not tracker.profiles()
    assert {profile.id for profile in tracker.stored_profiles()} == set(before.values())
    tracker.learn_many(Sessions.from_lists([SHOP] * 5))
    assert ids(tracker) == {frozenset(SHOP): before[frozenset(SHOP)]}


def test_without_a_store_a_returning_profile_is_a_new_one():
    assert ids(taught([SHOP] * 10 + strangers(1000) + [SHOP] * 5, store=0)) == {frozenset(SHOP): 2}


def test_a_profile_keeps_its_id_while_its_pages_drift():
    tracker = taught([SHOP] * 50 + [[*SHOP[:2], "/express"]] * 300)
    assert ids(tracker) == {frozenset([*SHOP[:2], "/express"]): 1}


def test_a_busy_groups_odd_sessions_make_no_profile_of_their_own():
    chances = dict.fromkeys([*SHOP, "/thanks"], 0.75) | dict.fromkeys(
        ["/", "/terms", "/gift"], 0.25
    )
    draws = np.random.default_rng(0).random((2000, len(chances))) < list(chances.values())
    tracker = taught([np.array(list(chances))[row].tolist() for row in draws])
    assert list(ids(tracker)) == [frozenset([*SHOP, "/thanks"])]


def test_odd_sessions_do_not_keep_a_faded_group_alive():
    chances = dict.fromkeys(SHOP, 0.7) | {"/": 0.4}
    draws = np.random.default_rng(0).random((200, len(chances))) < list(chances.values())
    group = [np.array(list(chances))[row].tolist() for row in draws]
    odd = [["/", SHOP[0]]] * 3
    assert not taught(group + strangers(300) + odd + strangers(400, 300)).profiles()


def test_a_group_inside_a_busier_ones_pages_is_kept_apart():
    everything = [*SHOP, *HELP, "/thanks"]
    assert set(ids(taught(([everything] * 10 + [HELP]) * 100))) == {
        frozenset(everything),
        frozenset(HELP),
    }


def test_a_journey_of_two_pages_is_not_hidden_by_a_busier_landing_page():
    tracker = taught(([["/"]] * 5 + [["/", "/offer"]]) * 50)
    assert set(ids(tracker)) == {frozenset(["/"]), frozenset(["/", "/offer"])}


def test_a_small_newcomer_is_found_in_a_full_network_with_a_long_memory():
    random = np.random.default_rng(0)
    regulars = [[f"/article/{number}"] for number in random.integers(0, 2000, 60_000)]
    regulars[30_000::50] = [SHOP] * 600
    assert list(ids(taught(regulars, memory=50_000))) == [frozenset(SHOP)]


def test_a_page_that_comes_late_wins_a_slot_among_endless_strays():
    visits = [[*SHOP, f"/stray/{number % 70}"] for number in range(3000)]
    visits += [[*SHOP, "/gift", f"/stray/{number % 70}"] for number in range(4000)]
    assert list(ids(taught(visits, memory=5000))) == [frozenset([*SHOP, "/gift"])]


def test_memory_is_bounded_although_every_page_is_new():
    tracker, sizes = Tracker(TrackerSettings(cells=20, store=5)), []
    for batch in range(20):
        tracker.learn_many(Sessions.from_lists(strangers(2000, 2000 * batch) + [SHOP] * 9))
        sizes.append(len(tracker.vocabulary))
    assert max(sizes) < 10_000  # of 80,000
    assert ids(tracker) == {frozenset(SHOP): 1}


def test_empty_and_huge_sessions_do_no_harm():
    crawl = [f"/page/{number}" for number in range(5000)]
    tracker = taught([[], crawl, SHOP * 100] * 6)
    assert tracker.sessions == 18
    assert ids(tracker) == {frozenset(SHOP): 1}


def test_a_state_of_another_version_is_refused(monkeypatch):
    saved = dump_tracker(Tracker())
    monkeypatch.setattr(state, "VERSION", state.VERSION + 1)
    with pytest.raises(InputError, match="format"):
        load_tracker(saved)
