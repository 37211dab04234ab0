"""Level 1 of a mined tree."""

from dataclasses import replace

import numpy as np
import pytest

from profiling.core.hunc.mining import merge_portions, mine
from profiling.core.hunc.portions import Portion, mine_portion
from profiling.core.hunc.settings import HuncSettings
from profiling.core.interests import graph
from profiling.core.profiles import INTEREST, LANDING, REST
from profiling.core.sessions.table import Sessions
from tests.support.traffic import articles


def level_one(tree):
    return {root.name: root.sessions for root in tree.children(None)}


def interests_of(tree, visits):
    names = {leaf.id: root.name for root in tree.children(None) for leaf in tree.leaves_below(root)}
    return [names.get(leaf) for leaf in tree.assign(Sessions.from_lists(visits)).profiles.tolist()]


def browsing(groups, sessions=3000, pages=60, seed=0):
    """Each session opens a few of one group's pages, whose URLs tell nothing."""
    random = np.random.default_rng(seed)
    truth = random.integers(0, groups, sessions)
    return [[f"/{page * groups + n}" for page in random.choice(pages, 4)] for n in truth], truth


def test_words_make_interests_of_a_long_tail_that_is_read_a_page_at_a_time():
    tree = mine(articles())
    assert level_one(tree) == {"Spark": 340, "Spring": 290, "Mongodb": 240, "Home page only": 100}
    spark = tree.profiles[0]
    assert (spark.kind, spark.weak) == (INTEREST, False)
    assert spark.steadiness > 0.85
    first, *_, last = tree.children(spark.id)
    assert (first.kind, first.sessions) == (LANDING, 40)
    assert (last.kind, last.name, last.prototypes) == (REST, "Spark: other", [])


def test_co_visits_make_interests_of_pages_that_have_no_words():
    visits, truth = browsing(groups=5)
    found = interests_of(mine(visits), visits)
    assert len(set(found)) == len(set(zip(found, truth, strict=True))) == 5


def test_more_groups_than_allowed_are_merged_and_none_is_cut_in_two():
    visits, truth = browsing(groups=8, pages=20)
    tree = mine(visits, HuncSettings(max_interests=3))
    assert (len(tree.children(None)), tree.unassigned) == (3, 0)
    assert len(set(zip(interests_of(tree, visits), truth, strict=True))) == 8


def test_long_sessions_are_subsampled_to_the_budget(monkeypatch):
    monkeypatch.setattr(graph, "PAIR_BUDGET", 30_000)
    visits, truth = browsing(groups=3)
    assert len(set(zip(interests_of(mine(visits), visits), truth, strict=True))) == 3


def test_the_pages_of_a_template_are_one_interest():
    visits = [[f"/Plant.aspx?ix={n}"] for n in range(300)]
    visits += [[f"/Place.aspx?ix={n}"] for n in range(200)]
    tree = mine(visits)
    assert level_one(tree) == {"Plant pages": 300, "Place pages": 200}
    assert interests_of(tree, [["/Place.aspx?ix=9999"]]) == ["Place pages"]


@pytest.mark.parametrize(
    ("first", "second"), [("Zelte", "Schuhe"), ("Палатки", "Ботинки"), ("帐篷", "靴子")]
)
def test_titles_relate_and_name_pages_in_any_language(first, second):
    titles = {f"/{n}": f"{first if n < 60 else second} {n} | Acme" for n in range(100)}
    assert level_one(mine([[url] for url in titles], titles=titles)) == {first: 60, second: 40}


def test_a_later_session_is_placed_by_its_words_and_never_by_the_home_page():
    later = [["/"], ["/", "/spring-boot"], ["/spark-7", "/spark-8", "/spring-1"], ["/", "/zoo"], []]
    expected = ["Home page only", "Spring", "Spark", None, None]
    assert interests_of(mine(articles()), later) == expected


def test_a_home_page_that_the_root_redirects_to_is_the_home_page():
    tree = mine(articles() + [["/shop/Home.aspx"]] * 150)
    assert level_one(tree)["Home page only"] == 250


def test_a_rest_has_no_typical_sessions():
    tree = mine(articles())
    leaves, weights = tree.assign(Sessions.from_lists([["/spark-in-2026"], ["/spark-news"]]))
    assert [tree.by_id[leaf].kind for leaf in leaves] == [LANDING, REST]
    assert weights.tolist() == [1, 0]


def test_a_tree_of_one_level_still_takes_in_the_rest():
    tree = mine(articles(), HuncSettings(levels=1))
    assert interests_of(tree, [["/spark-news"]]) == ["Spark"]


def test_portions_give_the_interests_of_the_whole():
    parts = [Sessions.from_lists(articles()[start::3]) for start in range(3)]
    stored = [mine_portion(part, HuncSettings()).to_bytes() for part in parts]
    assert merge_portions(map(Portion.from_bytes, stored), parts) == mine(articles())


@pytest.mark.parametrize(("people", "is_profile"), [(1, False), (2, False), (8, True)])
def test_a_profile_needs_several_people_however_many_sessions_they_have(people, is_profile):
    habit = [["/admin", "/orders", f"/order/{number}"] for number in range(200)]
    sessions = Sessions.from_lists(habit + articles())
    visitors = np.concatenate([np.arange(200) % people, sessions.visitors[200:]])
    tree = mine(replace(sessions, visitors=visitors))
    assert any(leaf.urls.get("/admin") == 1 for leaf in tree.leaves) == is_profile


def test_one_visitor_makes_no_profile_even_of_sessions_that_all_differ():
    sessions = Sessions.from_lists(articles())
    tree = mine(replace(sessions, visitors=np.zeros(len(sessions), np.int64)))
    assert tree.profiles == ()
    assert "too few different visitors" in tree.reason
