from datetime import timedelta

import pytest

from profiling.queries.errors import outages_in
from profiling.queries.period import site_period
from tests.support.intake import DAY, GOOGLEBOT, HOUR, MIDNIGHT, START, crowd, line
from tests.support.intake_sites import ingest, set_rules

pytestmark = pytest.mark.usefixtures("run_jobs")
PEOPLE = crowd(5, at=-HOUR) + crowd(5, at=DAY)


def failures(count=12, at=0, pause=60, status=503, who=lambda n: n, url=lambda n: f"/{n}"):
    return [line(url(n), at + pause * n, who=who(n), status=status) for n in range(count)]


def outages(site, lines, **period):
    ingest(site, PEOPLE + lines)
    found = outages_in(site, site_period(site, period))
    return [(each.start - START.timestamp(), each.seconds, each.failed) for each in found]


def test_an_outage_runs_from_the_first_failure_to_the_last(site):
    assert outages(site, failures() + failures(at=2 * HOUR)) == [(0, 660, 12), (2 * HOUR, 660, 12)]


def test_static_files_and_one_crawlers_pages_do_not_hide_an_outage(site):
    assets = [line("/site.css", 10 * n, who=100 + n) for n in range(70)]
    crawl = [line(f"/docs/{n}.html", 35 * n, who=99, agent=GOOGLEBOT) for n in range(19)]
    assert outages(site, failures() + assets + crawl) == [(0, 660, 12)]


def test_a_recovery_ends_an_outage(site):
    served = [line("/", 720 + 60 * n, who=50 + n) for n in range(3)]
    assert outages(site, failures() + served + failures(at=900)) == [(0, 660, 12), (900, 660, 12)]


def test_an_outage_across_midnight_is_one_and_whole_on_either_day(site):
    second = str(START.date() + timedelta(1))
    lines = failures(at=MIDNIGHT - 330)
    assert outages(site, lines, **{"from": second}) == [(MIDNIGHT - 330, 660, 12)]


@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(failures(who=lambda n: 1), id="one scanner"),
        pytest.param(failures(url=lambda n: "/report"), id="one page"),
        pytest.param(failures(pause=1), id="a restart"),
        pytest.param(failures(status=501), id="unknown methods"),
        pytest.param(failures(pause=HOUR), id="now and then"),
        pytest.param(failures() + crowd(70, first=2000), id="most are served"),
    ],
)
def test_other_server_errors_are_no_outage(site, lines):
    assert outages(site, lines) == []


def test_what_the_rules_leave_out_has_no_outage(site):
    set_rules(site, exclude=("/staging/*",))
    assert outages(site, failures(url=lambda n: f"/staging/{n}")) == []
