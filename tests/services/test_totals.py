from collections import Counter
from datetime import date, timedelta
from importlib import import_module
from itertools import combinations_with_replacement

import pytest
from django.apps import apps

from profiling.core.profiles import Tree
from profiling.core.rules import Rules
from profiling.core.synthetic.log import log_bytes
from profiling.core.synthetic.planted import plant
from profiling.core.totals import blocks, shelves
from profiling.models.jobs import Job
from profiling.queries.period import Period
from profiling.queries.sessions import load_sessions
from profiling.queries.totals import Totals, shown_run, vocabulary_of
from profiling.queries.traffic import site_traffic
from profiling.queries.traits import Traits
from profiling.services import totals as service
from profiling.services.intake.rules import change_rules
from profiling.services.intake.uploads import delete_upload
from tests.support.dashboard import (
    BIKES,
    FIRST_DAY,
    HATS,
    SHOP,
    count,
    log_of,
    profile,
    publish,
    upload,
)

APRIL = date(2026, 4, 1)


def totals_of(site, first=FIRST_DAY, last=date(2027, 1, 1), run=None):
    return Totals(site, Period(first, last, site.zone), run)


def test_every_range_equals_a_count_of_its_sessions(site, run_jobs, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SESSIONS", 250)
    planted = plant(600, groups=4, days=6, first_day=date(2026, 2, 26))
    leaves = [profile(n, None, "", list(g.urls)) for n, g in enumerate(planted.groups, 1)]
    tree = Tree(tuple(leaves), 600, 0)
    run = publish(site, tree)
    upload(site, run_jobs, log_bytes(planted.sessions))
    assert run.totals.count() > 2

    days = [date(2026, 2, 26) + timedelta(day) for day in range(6)]
    for first, last in combinations_with_replacement(days, 2):
        sessions, totals = load_sessions(site, first, last), totals_of(site, first, last, run)
        placed = tree.assign(sessions).profiles
        assert dict(totals.sums(shelves.TRAFFIC)["profile", "sessions"].rows()) == Counter(placed)
        own = sessions.take(placed == 2)
        pages = totals.sums(shelves.OPENED, [2]).select(totals.word("page"), "sessions")
        opened = (url for number in range(len(own)) for url in set(own.visit(number)))
        assert dict(pages.rows()) == Counter(opened)


def test_only_changed_days_are_counted_again(site, run_jobs):
    publish(site, SHOP)
    upload(site, run_jobs, log_of([[BIKES]]))
    march = set(site.totals.values_list("pk", flat=True))
    upload(site, run_jobs, log_of([[HATS]], APRIL))
    assert set(site.totals.filter(first_day__lt=APRIL).values_list("pk", flat=True)) == march
    assert site_traffic(totals_of(site)).sessions == 2


def test_a_deleted_upload_leaves_no_count_and_no_url(site, run_jobs):
    upload(site, run_jobs, log_of([[BIKES]]))
    delete_upload(upload(site, run_jobs, log_of([[HATS]], APRIL)))
    run_jobs(Job.Kind.DELETE_UPLOAD, Job.Kind.TOTALS)
    assert site_traffic(totals_of(site)).sessions == 1
    assert set(vocabulary_of(site)) == {"", *BIKES}


def test_hours_follow_the_time_zone_even_if_no_session_changes_its_day(site, run_jobs):
    upload(site, run_jobs, log_of([[BIKES]]))
    change_rules(site, Rules(time_zone="Asia/Tokyo"))
    run_jobs(Job.Kind.REBUILD, Job.Kind.PARSE, Job.Kind.TOTALS)
    assert Traits(totals_of(site)).hours().index(1) == 21


def test_a_job_that_dies_shows_nothing_and_the_next_one_finishes(site, run_jobs, monkeypatch):
    upload(site, run_jobs, log_of([[BIKES]]))
    with monkeypatch.context() as patch:
        patch.setattr(service, "_go_live", lambda *_: 1 / 0)
        with pytest.raises(AssertionError):
            upload(site, run_jobs, log_of([[], [HATS]]))
    assert site_traffic(totals_of(site)).sessions == 1
    Job.objects.all().delete()
    count(site, run_jobs)
    assert site_traffic(totals_of(site)).sessions == 2


def test_days_that_change_while_read_are_left_to_the_next_job(site, run_jobs, monkeypatch):
    load, reads = service.load_sessions, []

    def load_while_april_changes(site, first, last):
        reads.append(first)
        if first == APRIL:
            site.days.filter(day=APRIL).update(digest="changed")
        return load(site, first, last)

    monkeypatch.setattr(service, "load_sessions", load_while_april_changes)
    upload(site, run_jobs, log_of([[BIKES]]) + log_of([[HATS]], APRIL))
    assert reads == [FIRST_DAY, APRIL, APRIL]
    assert site_traffic(totals_of(site)).sessions == 2


def test_a_run_deleted_while_it_is_counted_is_left_out(site, run_jobs, monkeypatch):
    run = publish(site, SHOP)

    def load_and_lose(run):
        site.runs.all().delete()
        return SHOP

    monkeypatch.setattr(service, "load_tree", load_and_lose)
    upload(site, run_jobs, log_of([[BIKES]]))
    assert totals_of(site).are_counted()
    assert not totals_of(site, run=run).are_counted()


def test_a_new_run_is_shown_once_it_is_counted(site, run_jobs):
    old = publish(site, SHOP)
    upload(site, run_jobs, log_of([[BIKES]]))
    new = publish(site, SHOP)
    assert shown_run(site, None) == old
    count(site, run_jobs)
    assert shown_run(site, None) == new


def test_totals_of_an_older_format_are_counted_again_after_the_upgrade(site, run_jobs):
    upload(site, run_jobs, log_of([[BIKES]]))
    import_module("profiling.migrations.0005_count_totals_again").count_again(apps, None)
    assert not site.totals.exists()
    run_jobs(Job.Kind.TOTALS)
    assert site_traffic(totals_of(site)).sessions == 1


def test_an_upload_deleted_just_before_the_upgrade_leaves_no_url(site, run_jobs):
    upload(site, run_jobs, log_of([[BIKES]]))
    delete_upload(upload(site, run_jobs, log_of([[HATS]], APRIL)))
    run_jobs(Job.Kind.DELETE_UPLOAD)
    import_module("profiling.migrations.0005_count_totals_again").count_again(apps, None)
    run_jobs(Job.Kind.TOTALS)
    assert set(vocabulary_of(site)) == {"", *BIKES}


def test_a_new_run_is_counted_without_reading_the_sessions_again(site, run_jobs):
    upload(site, run_jobs, log_of([[BIKES], [HATS, HATS]]))
    site.days.update(views=b"")
    run = publish(site, SHOP)
    count(site, run_jobs)
    counted = totals_of(site, run=run).sums(shelves.TRAFFIC)
    assert counted["profile", "sessions"].rows() == [(2, 1), (3, 2)]
