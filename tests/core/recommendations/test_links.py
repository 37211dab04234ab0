from dataclasses import replace

import numpy as np

from profiling.core.recommendations.links import Link, missing_links
from profiling.core.recommendations.safety.pages import public_pages
from profiling.core.sessions.table import Sessions
from tests.support.recommendations import sessions_of

OTHERS = {f"/other-{number} /else-{number}": 20 for number in range(10)}


def links_of(ways, gone=()):
    sessions = sessions_of(ways | OTHERS)
    return missing_links(sessions, public_pages(sessions, gone))


def test_detours_are_ranked_by_the_clicks_that_a_link_saves():
    assert links_of({"/a /x /y /b": 20, "/c /z /d": 30, "/c /d": 2}) == [
        Link("/a", "/b", "/y", 20, 20, 0, 40, True),
        Link("/c", "/d", "/z", 30, 30, 2, 30, True),
    ]


def test_a_link_that_people_already_use_is_not_missing():
    assert links_of({"/a /x /b": 30, "/a /b": 10}) == []


def test_pages_far_apart_in_a_session_count_as_one_click():
    ways = {f"/a /{n}a /{n}b /{n}c /{n}d /{n}e /b": 1 for n in range(20)}
    assert [(link.target, link.clicks_saved) for link in links_of(ways)] == [("/b", 20)]


def test_reading_a_series_in_order_is_no_detour():
    assert links_of({"/part-08 /part-09 /part-10": 30, "/ /blog/ /blog/page/2/": 30}) == []


def test_no_link_leads_to_a_private_or_gone_page_or_around_a_sign_in():
    ways = {"/a /x /checkout": 30, "/b /y /old": 30, "/c /login /members-news": 30}
    assert links_of(ways, gone={"/old"}) == []


def test_one_persons_habit_is_no_reason_for_a_link():
    sessions = sessions_of({"/a /x /b": 30, "/a": 5, "/b": 5, "/x": 5} | OTHERS)
    sessions = replace(sessions, visitors=np.where(sessions.lengths == 3, -1, sessions.visitors))
    assert missing_links(sessions, public_pages(sessions)) == []


def test_a_few_peoples_detour_on_a_quiet_site_is_only_a_hint():
    (link,) = links_of({"/a /x /b": 3, "/y /b": 50})
    assert (link.target, link.is_sure) == ("/b", False)


def test_random_browsing_gives_no_link():
    popularity = 1 / np.arange(1, 101)
    clicks = np.random.default_rng(1).choice(100, (4000, 6), p=popularity / popularity.sum())
    sessions = Sessions.from_lists([[f"/p{page}x" for page in row] for row in clicks])
    assert missing_links(sessions, public_pages(sessions)) == []
