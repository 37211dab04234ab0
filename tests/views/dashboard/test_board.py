"""What holds for every page of the dashboard."""

from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from profiling.core.profiles import Tree
from tests.support.dashboard import (
    SECOND,
    SECOND_DAY,
    SHOP,
    log_of,
    profile,
    publish,
    upload,
)


def every_page(home, run):
    ends = ["", "report/", "pages/", "pages/one/?url=/shop", "profiles/", "profiles/compare/"]
    ends += [f"profiles/{run.pk}/{number}/{tab}" for number in (0, 1) for tab in ("", "sessions/")]
    return [home + end for end in ends]


def test_links_keep_the_period(client, home, run):
    assert f'href="{home}profiles/{run.pk}/2/?period=1d"' in client.get(home, SECOND_DAY).text


def test_links_stay_in_an_older_run_but_do_not_pin_the_newest(client, home, site, run, run_jobs):
    newest = publish(site, SHOP)
    assert f'href="{home}profiles/?run={run.pk}"' in client.get(f"{home}profiles/{run.pk}/2/").text
    assert "run=" not in client.get(f"{home}profiles/{newest.pk}/2/").text


def test_a_bad_date_is_named_and_the_page_still_shows(client, home, run):
    response = client.get(home, {"from": "yesterday"})
    assert "A date must be written like" in response.text
    assert response.context["summary"].now.sessions == 14


@pytest.mark.parametrize("end", ["profiles/{run}/99/", "profiles/?run=x", "profiles/sessions/1/2/"])
def test_what_does_not_exist_is_not_found(client, home, run, end):
    assert client.get(home + end.format(run=run.pk)).status_code == 404


def test_every_page_bears_a_period_without_sessions(client, home, run):
    for path in every_page(home, run):
        empty = f"{path}{'&' if '?' in path else '?'}from=2020-01-01&to=2020-01-31"
        assert client.get(empty).status_code == 200, path


def test_the_number_of_queries_does_not_grow_with_the_data(client, home, site, run, run_jobs):
    def queries(path):
        client.get(path)  # each new block is read once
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
    many = [queries(path) for path in every_page(home, larger)]
    assert all(after <= before for before, after in zip(few, many, strict=True)), (few, many)


def test_a_run_of_earlier_days_changes_no_page_and_says_when_it_is_shown(client, home, site, run):
    site.runs.update(automatic=True, last_day=date(2026, 3, 2))
    earlier = publish(site, SHOP)
    overview = client.get(home)
    assert overview.context["run"] == run
    assert "not the run in use" not in overview.text
    for path in (f"profiles/{earlier.pk}/2/", f"trends/?run={earlier.pk}"):
        page = client.get(home + path).text
        assert "not the run in use" in page
        assert f'<a href="{home}">' in page


@pytest.mark.parametrize("filters", ["channel=paid", "page=/shop*&profile=!3", "day=2026-03-02"])
def test_every_page_bears_filters_whether_they_leave_sessions_or_not(client, home, run, filters):
    for path in every_page(home, run):
        assert client.get(f"{path}{'&' if '?' in path else '?'}{filters}").status_code == 200, path
