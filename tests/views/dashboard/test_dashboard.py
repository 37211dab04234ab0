import io
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from profiling.core.profiles import Tree
from profiling.models.jobs import Job
from profiling.services.intake.uploads import receive
from tests.support.dashboard import (
    BIKES,
    HATS,
    SHOP,
    count,
    exported,
    log_of,
    profile,
    publish,
    upload,
)

HALF_WAY = ["/shop", "/shop/bikes", "/elsewhere", "/about"]
FIRST = [BIKES] * 2 + [HATS] * 2
SECOND = [HALF_WAY] + [BIKES] * 4 + [HATS] + [["/blog"]] * 3 + [["/odd", "/odder"]]
SECOND_DAY = {"period": "1d"}


@pytest.fixture
def home(site, client, viewer):
    client.force_login(viewer)
    return f"/sites/{site.slug}/"


@pytest.fixture
def run(site, run_jobs):
    published = publish(site, SHOP)
    upload(site, run_jobs, log_of([FIRST, SECOND]))
    return published


def column(rows, *titles):
    return [tuple(row[title] for title in titles) for row in rows]


def every_page(home, run):
    ends = ["", "report/", "pages/", "pages/one/?url=/shop", "profiles/", "profiles/compare/"]
    ends += [f"profiles/{run.pk}/{number}/{tab}" for number in (0, 1) for tab in ("", "sessions/")]
    return [home + end for end in ends]


def test_the_overview_compares_with_the_period_before(client, home, run):
    summary = client.get(home, SECOND_DAY).context["summary"]
    assert (summary.now.sessions, summary.change["sessions"]) == (10, 1.5)
    assert column(
        exported(client, home, "profiles", **SECOND_DAY), "Profile", "Share", "Change"
    ) == [
        ("Bike buyers", "0.5", "0.0"),
        ("Hat buyers", "0.1", "-0.4"),
    ]


def test_a_change_in_a_handful_of_sessions_is_marked_as_chance(client, home, run):
    assert client.get(home, SECOND_DAY).text.count("Chance may explain it") == 2


def test_a_period_with_no_logs_before_it_claims_no_change(client, home, run):
    page = client.get(home).text
    assert "nothing to compare with" in page
    assert "↑" not in page


def test_days_without_a_log_are_not_drawn_or_compared_as_quiet_days(client, home, site, run_jobs):
    upload(site, run_jobs, log_of([FIRST] * 11 + [[]] + [FIRST] * 2))
    context = client.get(home, {"period": "7d"}).context
    assert context["chart"].traces[0]["y"] == [4, 4, 4, 4, None, 4, 4]
    assert context["summary"].change["sessions"] is None


def test_a_brief_period_is_told_in_hours_and_says_where_the_logs_stop(client, home, run):
    response = client.get(home)
    (bars,) = response.context["chart"].traces
    busy = {hour: count for hour, count in zip(bars["x"], bars["y"], strict=True) if count}
    assert busy == {"2026-03-01 12:00": 4, "2026-03-02 12:00": 10}
    assert "The logs stop at 12:" in response.text


def test_a_period_that_fits_the_profiles_poorly_says_so(client, home, site, run, run_jobs):
    assert "fit none of them" not in client.get(home).text
    upload(site, run_jobs, log_of([[], [], [["/new", "/newer"]] * 3]))
    assert "100% of this period’s sessions fit none" in client.get(home, {"period": "1d"}).text


def test_a_small_run_that_places_few_sessions_points_to_the_older_logs(client, home, site, run):
    site.runs.update(sessions=300, unassigned=200)
    assert "mine all data" not in client.get(home).text
    site.runs.update(first_day=date(2026, 6, 1), last_day=date(2026, 6, 2))
    assert "An owner can mine all data" in client.get(home).text


def test_links_keep_the_period(client, home, run):
    assert f'href="{home}profiles/{run.pk}/2/?period=1d"' in client.get(home, SECOND_DAY).text


def test_links_stay_in_an_older_run_but_do_not_pin_the_newest(client, home, site, run, run_jobs):
    newest = publish(site, SHOP)
    count(site, run_jobs)
    assert f'href="{home}profiles/?run={run.pk}"' in client.get(f"{home}profiles/{run.pk}/2/").text
    assert "run=" not in client.get(f"{home}profiles/{newest.pk}/2/").text


def test_a_bad_date_is_named_and_the_page_still_shows(client, home, run):
    response = client.get(home, {"from": "yesterday"})
    assert "A date must be written like" in response.text
    assert response.context["summary"].now.sessions == 14


@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ({}, [("Shoppers", "10"), ("Bike buyers", "7"), ("Hat buyers", "3")]),
        ({"levels": 1}, [("Shoppers", "10")]),
        ({"levels": 2, "toggle": "1"}, [("Shoppers", "10")]),
        ({"q": "WOOL"}, [("Shoppers", "10"), ("Hat buyers", "3")]),
        ({"q": "bike buy"}, [("Shoppers", "10"), ("Bike buyers", "7")]),
        ({"levels": "1,x", "zoom": "99", "toggle": "²"}, [("Shoppers", "10")]),
    ],
)
def test_outline_and_icicle_show_the_same_journeys(client, home, run, query, lines):
    tree = f"{home}profiles/"
    assert column(exported(client, tree, "outline", **query), "Profile", "Sessions") == lines
    (boxes,) = client.get(tree, query).context["icicle"].traces
    assert list(zip(boxes["hovertext"], map(str, boxes["values"]), strict=True)) == lines


def test_the_tree_sets_landings_apart_and_marks_weak_profiles(client, home, run):
    tree = f"{home}profiles/"
    assert column(exported(client, tree, "landings"), "Profile", "Sessions") == [("Blog", "3")]
    page = client.get(tree).text
    assert page.count('<span class="badge warn">weak</span>') == 1
    assert "41%" in page


def test_a_profile_says_what_sets_it_apart_and_where_it_leaves(client, home, run):
    path = f"{home}profiles/{run.pk}/2/"
    pages = column(exported(client, path, "pages"), "Page", "This profile", "All others")
    assert pages[0] == ("/shop/bikes", "1.0", "0.0")
    assert ("/shop", "1.0", "0.428571") in pages
    exits = column(exported(client, path, "exits"), "Page", "Sessions")
    assert exits == [("/shop/cart", "6"), ("/about", "1")]


def test_sessions_are_listed_core_first_and_can_be_opened(client, home, run):
    table = client.get(f"{home}profiles/{run.pk}/2/sessions/").context["sessions"]
    rows = table.page.object_list
    assert [row["is_core"] for row in rows] == [True] * 6 + [False]
    opened = client.get(table.columns[0].href(rows[-1]))
    assert [row["url"] for row in opened.context["views"].rows] == HALF_WAY
    assert opened.context["share"].title == "Bike buyers"


def test_sessions_that_fit_no_profile_can_be_looked_at(client, home, run):
    rows = exported(client, f"{home}profiles/{run.pk}/0/sessions/", "sessions")
    assert column(rows, "Began", "First page") == [("2026-03-02 12:09:00", "/odd")]


def test_two_profiles_are_told_apart_by_their_pages(client, home, run):
    rows = exported(client, f"{home}profiles/compare/", "pages", one=2, other=3)
    pages = column(rows, "Page", "Bike buyers", "Hat buyers")
    assert (pages[0], pages[-1]) == (("/shop/bikes", "1.0", "0.0"), ("/shop", "1.0", "1.0"))


def test_a_page_says_who_uses_it_and_where_they_go(client, home, run):
    def table(name, *titles):
        return column(exported(client, f"{home}pages/one/", name, url="/shop/bikes"), *titles)

    assert table("profiles", "Profile", "Sessions") == [("Bike buyers", "7")]
    assert table("sources", "From", "Times") == [("/shop", "7")]
    assert table("destinations", "To", "Times") == [("/shop/cart", "6"), ("/elsewhere", "1")]


@pytest.mark.parametrize("url", ["/never", "", "\0"])
def test_a_page_that_nobody_opened_says_so(client, home, run, url):
    assert "Nobody opened this page" in client.get(f"{home}pages/one/", {"url": url}).text


def test_the_report_is_one_file_with_the_periods_figures(client, home, run):
    report = client.get(f"{home}report/", SECOND_DAY)
    assert "2026-03-02-to-2026-03-02.html" in report["Content-Disposition"]
    assert "Bike buyers" in report.text
    assert not any(outside in report.text for outside in ("<script", "href=", "src=", "url("))


@pytest.mark.parametrize("end", ["profiles/{run}/99/", "profiles/?run=x", "profiles/sessions/1/2/"])
def test_what_does_not_exist_is_not_found(client, home, run, end):
    assert client.get(home + end.format(run=run.pk)).status_code == 404


def test_a_site_says_whether_it_is_empty_at_work_or_stuck(client, home, site, run_jobs):
    assert "Ask an owner" in client.get(home).text
    receive(site, "access.log", io.BytesIO(log_of([FIRST])))
    assert "Working on your logs" in client.get(home).text
    run_jobs(Job.Kind.INGEST, Job.Kind.PARSE)
    site.jobs.filter(state=Job.State.WAITING).update(state=Job.State.FAILED)
    assert "The last update failed" in client.get(home).text


def test_every_page_bears_a_period_without_sessions(client, home, run):
    for path in every_page(home, run):
        empty = f"{path}{'&' if '?' in path else '?'}from=2020-01-01&to=2020-01-31"
        assert client.get(empty).status_code == 200, path


def test_a_run_without_profiles_gives_its_reason(client, home, site, run_jobs):
    publish(site, Tree((), 4, 4, reason="There are too few sessions."))
    upload(site, run_jobs, log_of([FIRST]))
    for path in (home, f"{home}profiles/"):
        assert "There are too few sessions." in client.get(path).text
    assert client.get(f"{home}profiles/compare/").status_code == 200


def test_the_number_of_queries_does_not_grow_with_the_data(client, home, site, run, run_jobs):
    def queries(path):
        with CaptureQueriesContext(connection) as captured:
            assert client.get(path).status_code == 200
        return len(captured)

    few = [queries(path) for path in every_page(home, run)]
    groups = [["/shop", f"/shop/{n}", f"/shop/{n}/more"] for n in range(30)]
    more = [profile(5 + n, 1, f"Group {n}", pages) for n, pages in enumerate(groups)]
    upload(
        site, run_jobs, log_of([[groups[day % 30], *SECOND] for day in range(40)], date(2026, 3, 3))
    )
    larger = publish(site, Tree((*SHOP.profiles, *more), 0, 0))
    count(site, run_jobs)
    many = [queries(path) for path in every_page(home, larger)]
    assert all(after <= before for before, after in zip(few, many, strict=True)), (few, many)
