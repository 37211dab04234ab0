from itertools import permutations

import pytest

from profiling.core.recommendations.learning import Past, learn
from profiling.core.sessions.table import Sessions

ITEMS = [f"/item-{letter}" for letter in "abcdefghijkl"]


@pytest.fixture(scope="module")
def links():
    """Visitors open two items from a list. Going back to it is not logged."""
    visits = [["/list", *pair] for pair in permutations(ITEMS, 2)]
    visits += [["/list", item, "/always-second"] for item in ITEMS]
    visits += [["/list", "/guide", "/guide-2"]] * 20
    recommender = learn(Past(Sessions.from_lists(visits)))
    urls, (bounds, pages, _) = recommender.urls, recommender.evidence.neighbours
    return {
        (url, urls[pages[cell]]): recommender.evidence.origins.links[cell]
        for page, url in enumerate(urls)
        for cell in range(bounds[page], bounds[page + 1])
    }


def test_a_click_after_going_back_is_counted_for_the_page_it_was_made_on(links):
    assert links["/list", "/always-second"] == pytest.approx(12 / 308, rel=0.2)


def test_a_page_with_a_link_of_its_own_keeps_its_clicks(links):
    assert links["/guide", "/guide-2"] > 0.9
    assert links["/list", "/guide-2"] < 0.005
