from datetime import timedelta

import pytest
from django.utils import timezone

from profiling.models.titles import TitleSource
from profiling.queries.runs import current_run
from profiling.queries.titles import site_titles, title_source
from profiling.services.titles import fetching
from profiling.services.titles.settings import (
    queue_fetches,
    remove_fetched,
    start_fetching,
    stop_fetching,
)
from profiling.services.titles.uploading import remove_uploaded, upload_titles
from tests.support.intake import DAY, visit
from tests.support.intake_sites import BUILDING, all_text, ingest, set_rules

JOBS = (*BUILDING, "fetch", "titles")
VISITS = [
    ("/tea/", "/cups", "/", "/add-favorite/1"),
    ("/tea/", "/cups", "/", "/add-favorite/1"),
    ("/tea/", "/cups", "/only-one-visitor"),
    ("/tea/",),
]


def log(visits, at=0):
    return [each for who, pages in enumerate(visits) for each in visit(*pages, who=who, at=at)]


def upload(site, *rows):
    return upload_titles(site, "titles.csv", "\n".join(["url,title", *rows]).encode())


@pytest.fixture
def shop(site, web, run_jobs):
    ingest(site, log(VISITS))
    for path, title in {"/": "Welcome", "/tea/": "Tea", "/cups": "Cups"}.items():
        web.page(path, f"{title} | Shop", '<a href="/cups">Cups</a>')
    return site


@pytest.fixture
def fetch(shop, web, run_jobs):
    def now(most_pages=10):
        start_fetching(shop, web.url, most_pages)
        run_jobs(*JOBS)

    return now


def test_a_receipt_accounts_for_every_row(shop):
    receipt = upload(shop, "https://example.com/tea,Other", "/tea/,Tea", "/new,New", "/cups,")
    assert site_titles(shop) == {"/tea/": "Tea"}
    assert dict(receipt["counts"]) == {
        "Matched a page": 1,
        "Another row for such a page": 1,
        "No page in the logs": 1,
        "No title": 1,
    }
    assert (receipt["rows"], receipt["unknown"]) == (4, [[4, "/new"]])


def test_a_later_file_adds_to_an_earlier_one_and_beats_it(shop):
    upload(shop, "/tea/,Old", "/cups,Cups")
    upload(shop, "/tea,New")
    assert site_titles(shop) == {"/tea/": "New", "/cups": "Cups"}


def test_a_title_waits_for_the_log_that_has_its_page(site, run_jobs):
    assert upload(site, "/cups/,Cups")["matched"] == 0
    ingest(site, log(VISITS))
    run_jobs(*JOBS)
    assert site_titles(site) == {"/cups": "Cups"}


def test_nothing_is_fetched_by_default(shop):
    upload(shop, "/cups,Cups")
    queue_fetches()
    assert not shop.jobs.filter(kind="fetch").exists()


def test_public_pages_that_several_viewed_are_fetched_busiest_first(shop, web, fetch):
    fetch()
    assert web.asked == ["/robots.txt", "/tea/", "/cups", "/"]
    assert site_titles(shop) == {"/": "Welcome", "/tea/": "Tea", "/cups": "Cups"}
    assert shop.fetched_pages.get(url="/tea/").links == ["/cups"]


def test_fetching_goes_on_in_turns_up_to_the_most_pages(shop, web, fetch, monkeypatch):
    monkeypatch.setattr(fetching, "TURN_SECONDS", 0)
    fetch(most_pages=2)
    assert web.asked == ["/robots.txt", "/tea/", "/robots.txt", "/cups"]


def test_the_daily_round_fetches_only_what_is_new(shop, web, fetch, run_jobs):
    fetch()
    ingest(shop, log([("/pots", "/")] * 2, at=DAY))
    web.asked.clear()
    queue_fetches()
    run_jobs(*JOBS)
    assert web.asked == []
    TitleSource.objects.update(fetched_at=timezone.now() - timedelta(hours=25))
    queue_fetches()
    run_jobs(*JOBS)
    assert web.asked == ["/robots.txt", "/pots"]


def test_turning_it_off_ends_the_job(shop, web, run_jobs):
    start_fetching(shop, web.url, 10)
    stop_fetching(shop)
    run_jobs(*JOBS)
    assert web.asked == []


def test_a_private_address_is_refused_unless_the_installation_allows_it(shop, web, fetch, settings):
    settings.WEBMINE_PRIVATE_NETWORKS = []
    fetch()
    assert web.asked == []
    assert "WEBMINE_PRIVATE_NETWORKS" in title_source(shop).problem


def test_a_server_error_keeps_a_title_but_a_missing_page_loses_it(shop, web, fetch):
    fetch()
    web.answer("/tea/", status=500)
    web.answer("/cups", status=404)
    fetch()
    assert site_titles(shop).keys() == {"/", "/tea/"}


def test_failures_in_a_row_stop_the_round(shop, web, fetch, monkeypatch):
    monkeypatch.setattr(fetching, "MOST_FAILURES", 1)
    web.answer("/tea/", status=500)
    fetch()
    assert web.asked == ["/robots.txt", "/tea/"]


def test_a_title_that_all_pages_share_is_only_the_home_pages(shop, web, fetch):
    for path in ("/", "/tea/", "/cups"):
        web.page(path, "Shop")
    fetch()
    assert site_titles(shop) == {"/": "Shop"}


def test_uploaded_titles_beat_fetched_ones_until_they_are_removed(shop, fetch, run_jobs):
    upload(shop, "/tea,Our teas")
    fetch()
    assert site_titles(shop)["/tea/"] == "Our teas"
    remove_uploaded(shop)
    assert site_titles(shop)["/tea/"] == "Tea"
    remove_fetched(shop)
    run_jobs(*JOBS)
    assert (site_titles(shop), title_source(shop).address) == ({}, "")


@pytest.mark.parametrize("is_on_first", [True, False])
def test_with_retention_on_nothing_keeps_an_address(shop, web, fetch, run_jobs, is_on_first):
    if is_on_first:
        set_rules(shop, retention_days=36_500)
    web.page("/cups", "Hello 203.0.113.9", '<a href="/whois/203.0.113.9">')
    upload(shop, "/tea/,Tea for 203.0.113.9", "/whois/203.0.113.9,Who")
    fetch()
    set_rules(shop, retention_days=36_500)
    run_jobs(*JOBS)
    assert "203.0.113" not in all_text()
    assert site_titles(shop)["/tea/"] == "Tea for [address]"


@pytest.mark.parametrize("portion_sessions", [500_000, 40])
def test_new_titles_name_the_profiles_of_a_fresh_run(site, run_jobs, settings, portion_sessions):
    def names():
        run_jobs("titles", "auto_run")
        return {profile.name for profile in current_run(site).profiles.filter(is_leaf=True)}

    settings.WEBMINE_PORTION_SESSIONS = portion_sessions
    ingest(site, log([("/node/1",)] * 40 + [("/node/2",)] * 30))
    before = names()
    upload(site, "/node/1,Green tea", "/node/2,Clay pots")
    assert names() == {"Green tea", "Clay pots"}
    upload(site, "/node/1,Green tea")
    assert (names(), site.runs.count()) == ({"Green tea", "Clay pots"}, 2)
    remove_uploaded(site)
    assert names() == before
