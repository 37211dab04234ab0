import pytest

from profiling.services.sites import site_named
from tests.support.runs import flat_run


def test_comparing_shows_matched_new_and_vanished_profiles(client, at, site):
    flat_run(site, "/a /b /c", "/old /gone", "/home")
    flat_run(site, "/home", "/a /b /c /d", "/new /come")
    page = client.get(at("run-compare"))
    found = page.context["found"]
    assert {(pair.new.name, round(pair.change, 2), pair.pages) for pair in found.matched} == {
        ("/home", 0.04, ""),
        ("/a /b /c /d", -0.02, "+/d"),
    }
    singles = [(each.profile.name, each.relative) for each in found.new + found.vanished]
    assert singles == [("/new /come", None), ("/old /gone", None)]
    assert b"/old /gone" in client.get(at("run-compare"), {"export": "vanished"}).getvalue()


def test_a_profile_that_merged_names_the_one_that_took_it_in(client, at, site):
    flat_run(site, "/a /b /c /d", "/a /b /c /e")
    flat_run(site, "/a /b /c /d")
    [merged] = client.get(at("run-compare")).context["found"].vanished
    assert (merged.profile.name, merged.relative.name) == ("/a /b /c /e", "/a /b /c /d")


@pytest.mark.parametrize("wrong", ["x", "9" * 30, "-1", None])
def test_only_this_sites_runs_can_be_compared(client, at, site, wrong):
    flat_run(site, "/a"), flat_run(site, "/b")
    other = flat_run(site_named("other"), "/secret")
    page = client.get(at("run-compare"), {"old": wrong or other.pk}, follow=True)
    assert page.status_code == (404 if wrong else 200)
    assert "/secret" not in page.text
