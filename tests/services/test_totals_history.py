"""Whatever has happened to a site, its totals equal a plain count of the sessions that it has."""

from collections import Counter
from datetime import date, datetime
from io import BytesIO

import pytest

from profiling.core.profiles import Tree
from profiling.core.rules import Rules
from profiling.core.synthetic.log import log_bytes
from profiling.core.synthetic.planted import plant
from profiling.core.totals import blocks, shelves
from profiling.queries.period import Period
from profiling.queries.runs import finished_runs, load_tree
from profiling.queries.sessions import load_sessions
from profiling.queries.totals import Totals, vocabulary_of
from profiling.queries.traits import Traits
from profiling.services.intake.rules import change_rules
from profiling.services.intake.uploads import delete_upload, receive
from profiling.services.runs.requesting import delete_run
from tests.support.dashboard import count, profile, publish

PLANTED = plant(400, groups=4, pages=60, days=8, first_day=date(2026, 2, 25))
PERIODS = [(date(2026, 1, 1), date(2026, 4, 1)), (date(2026, 2, 27), date(2026, 3, 2))]


def tree_of(groups):
    leaves = (profile(number, None, "", list(g.urls)) for number, g in enumerate(groups, 1))
    return Tree(tuple(leaves), 400, 0)


def check_site(totals, sessions):
    pages = totals.sums(shelves.PAGES).select(totals.word("page"), "views")
    assert dict(pages.rows()) == Counter(sessions.urls[page] for page in sessions.pages)
    hours = Counter(datetime.fromtimestamp(at, totals.site.zone).hour for at in sessions.starts)
    assert Traits(totals).hours("sessions") == [hours[hour] for hour in range(24)]


def check_run(totals, sessions):
    tree = load_tree(totals.run)
    placed = tree.assign(sessions).profiles
    assert dict(totals.sums(shelves.TRAFFIC)["profile", "sessions"].rows()) == Counter(placed)
    for number in (0, *(leaf.id for leaf in tree.leaves)):
        own = sessions.take(placed == number)
        pages = totals.sums(shelves.OPENED, [number]).select(totals.word("page"), "sessions")
        opened = (url for each in range(len(own)) for url in set(own.visit(each)))
        assert dict(pages.rows()) == Counter(opened)
        assert totals.daily(shelves.MEMBERS, [number])["start"].to_list() == own.starts.tolist()


@pytest.fixture
def settle_and_check(site, run_jobs, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SESSIONS", 120)

    def check():
        run_jobs("ingest", "parse", "rebuild", "delete_upload", "expire", "totals")
        for first, last in PERIODS:
            totals = Totals(site, Period(first, last, site.zone))
            sessions = load_sessions(site, first, last)
            assert len(sessions)
            check_site(totals, sessions)
            for run in finished_runs(site):
                check_run(totals.under(run), sessions)

    return check


def send(site, which):
    return receive(site, "access.log", BytesIO(log_bytes(PLANTED.sessions.take(which))))


def test_totals_follow_uploads_runs_and_rules(site, run_jobs, settle_and_check):
    first_run = publish(site, tree_of(PLANTED.groups[:3]))
    send(site, slice(200, None))
    settle_and_check()
    late = send(site, slice(120))
    settle_and_check()
    publish(site, tree_of(PLANTED.groups[::-1]))
    count(site, run_jobs)
    settle_and_check()
    change_rules(site, Rules(time_zone="Asia/Kathmandu", exclude=(PLANTED.groups[0].urls[1],)))
    settle_and_check()
    assert PLANTED.groups[0].urls[1] not in vocabulary_of(site)
    delete_run(first_run)
    delete_upload(late)
    settle_and_check()
    change_rules(site, Rules(retention_days=1))
    settle_and_check()
    assert not site.uploads.filter(expired_lines=0).exists()
    send(site, slice(120, 200))
    settle_and_check()


def test_hours_are_counted_in_a_zone_that_is_not_whole_hours_away(site, settle_and_check):
    change_rules(site, Rules(time_zone="Asia/Kathmandu"))
    send(site, slice(100, 200))
    settle_and_check()
