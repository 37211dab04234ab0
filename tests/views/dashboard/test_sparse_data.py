"""Sites with no results yet, or with little to show."""

import io

from profiling.core.profiles import Tree
from profiling.models.jobs import Job
from profiling.services.intake.uploads import receive
from tests.support.dashboard import (
    FIRST,
    log_of,
    publish,
    upload,
)


def test_a_site_says_whether_it_is_empty_at_work_or_stuck(client, home, site, run_jobs):
    assert "Ask an owner" in client.get(home).text
    receive(site, "access.log", io.BytesIO(log_of([FIRST])))
    assert "Working on your logs" in client.get(home).text
    run_jobs(Job.Kind.INGEST, Job.Kind.PARSE)
    site.jobs.filter(state=Job.State.WAITING).update(state=Job.State.FAILED)
    assert "The last update failed" in client.get(home).text


def test_a_run_without_profiles_gives_its_reason(client, home, site, run_jobs):
    publish(site, Tree((), 4, 4, reason="There are too few sessions."))
    upload(site, run_jobs, log_of([FIRST]))
    for path in (home, f"{home}profiles/"):
        assert "There are too few sessions." in client.get(path).text
    assert client.get(f"{home}profiles/compare/").status_code == 200


def test_days_without_a_log_are_not_drawn_or_compared_as_quiet_days(client, home, site, run_jobs):
    upload(site, run_jobs, log_of([FIRST] * 11 + [[]] + [FIRST] * 2))
    context = client.get(home, {"period": "7d"}).context
    assert context["chart"].traces[0]["y"] == [4, 4, 4, 4, None, 4, 4]
    assert context["summary"].change["sessions"] is None
