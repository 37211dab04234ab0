from dataclasses import replace

import numpy as np
import pytest

from profiling.core.associations import find_associations
from profiling.core.profiles import Tree
from profiling.core.sessions.table import Sessions
from tests.support.recommendations import profile_of, sessions_of


def tree_of(*profiles):
    return Tree(profiles, 0, 0)


def pair_of(found, *urls):
    (pair,) = (pair for pair in found.pairs if {pair.source, pair.target} == set(urls))
    return pair


@pytest.fixture(scope="module")
def found():
    """Students who open the map also open parking. Others open one or the other."""
    elsewhere = {f"{url} /news-{n}": 10 for url in ("/map", "/parking") for n in range(10)}
    ways = {"/courses /fees /map /parking": 30, "/courses /fees /x /y": 70} | elsewhere
    students = profile_of(1, {"/courses": 1, "/fees": 1, "/map": 0.3, "/parking": 0.3})
    tree = tree_of(replace(students, prototypes=[["/courses", "/fees"]]))
    return find_associations(tree, sessions_of(ways))


def test_a_pair_has_its_measures_in_the_profile_and_site_wide(found):
    pair = pair_of(found, "/map", "/parking")
    assert (pair.sessions, pair.support, pair.confidence) == (30, 0.3, 1)
    assert pair.lift == pytest.approx(1 / 0.3)
    assert (pair.site_support, pair.site_confidence) == pytest.approx((0.1, 30 / 130))
    assert pair.site_lift == pytest.approx(30 * 300 / 130**2)


def test_a_pair_that_holds_only_in_the_profile_comes_first(found):
    assert found.pairs[0] == pair_of(found, "/map", "/parking")
    assert found.pairs[0].only_here
    assert not pair_of(found, "/courses", "/fees").only_here


def test_an_itemset_has_the_papers_soft_support_and_lift(found):
    (itemset,) = found.itemsets
    cosine = 2 / np.sqrt(2 * 4)
    assert (itemset.pages, itemset.sessions) == (["/courses", "/fees"], 100)
    assert itemset.lift == pytest.approx(cosine)
    assert itemset.soft_support == pytest.approx(np.exp(-((1 - cosine) ** 2) / 0.2) / 3, rel=1e-5)


def test_an_itemsets_lift_counts_all_of_its_pages():
    urls = [f"/{page}" for page in range(40)]
    tree = tree_of(profile_of(1, dict.fromkeys(urls, 1)))
    (itemset,) = find_associations(tree, Sessions.from_lists([urls] * 9)).itemsets
    assert itemset.lift == pytest.approx(1)


@pytest.mark.parametrize("seed", range(3))
def test_chance_and_long_sessions_make_no_association(seed):
    random = np.random.default_rng(seed)
    popularity = 1 / np.arange(1, 41)
    visits = [
        [f"/{page}" for page in random.choice(40, length, p=popularity / popularity.sum())]
        for length in random.choice([1, 2, 15], 3000)
    ]
    tree = tree_of(profile_of(1, {f"/{page}": 0.5 for page in range(6)}))
    found = find_associations(tree, Sessions.from_lists(visits))
    assert found.itemsets[0].sessions > 500
    assert found.pairs == []


def test_sessions_that_fit_no_profile_give_nothing():
    assert find_associations(tree_of(profile_of(1, {"/a": 1})), sessions_of({"/b": 9})) == ([], [])
