from dataclasses import replace
from datetime import date, timedelta

import pytest

from profiling.core.errors import InputError
from profiling.core.hunc.mining import mine
from profiling.core.hunc.settings import HuncSettings
from profiling.core.profiles import main_pages
from profiling.core.sessions.table import Sessions
from profiling.core.synthetic.planted import plant
from profiling.models.jobs import Job
from profiling.models.runs import Portion
from profiling.queries import portions
from profiling.queries.runs import current_run, is_stale, load_tree
from profiling.queries.sessions import load_sessions
from profiling.services import follow_ups, jobs
from profiling.services.intake.uploads import delete_upload
from profiling.services.runs import portions as portion_service
from profiling.services.runs.annotating import annotate
from profiling.services.runs.requesting import (
    MOST_PENDING,
    delete_run,
    request_evaluation,
    request_run,
)
from tests.support.runs import FIRST, LAST, flat_run, upload

Kind = Job.Kind
PLANTED = plant(1200, groups=4, sections=2, pages=200)
USUAL = HuncSettings()


@pytest.fixture
def log(site, run_jobs):
    stored = upload(site, PLANTED.sessions)
    run_jobs(Kind.INGEST)
    stored.refresh_from_db()
    return stored


def groups_in(run):
    return PLANTED.found(main_pages(leaf.urls) for leaf in load_tree(run).leaves)


def test_several_uploads_in_a_row_cause_one_run(site, run_jobs):
    for half in (slice(600), slice(600, None)):
        upload(site, PLANTED.sessions.take(half))
    run_jobs(Kind.INGEST, Kind.AUTO_RUN)
    run = site.runs.get()
    assert (run.automatic, run.sessions, run.first_day, run.last_day) == (True, 1200, FIRST, LAST)
    assert groups_in(run) == {0, 1, 2, 3}


def test_an_automatic_run_covers_the_last_90_days_of_data(site, run_jobs):
    upload(site, plant(1500, days=120).sessions)
    run_jobs(Kind.INGEST, Kind.AUTO_RUN)
    run = site.runs.get()
    assert (run.first_day, run.last_day) == (FIRST + timedelta(30), FIRST + timedelta(119))
    assert run.sessions == len(load_sessions(site, run.first_day, run.last_day)) < 1500


def test_days_without_sessions_do_not_count_among_the_90(site, run_jobs):
    upload(site, plant(300, days=30).sessions)
    upload(site, plant(300, days=30, first_day=FIRST + timedelta(200)).sessions)
    run_jobs(Kind.INGEST, Kind.AUTO_RUN)
    assert site.runs.get().sessions == 600


def test_unchanged_sessions_cause_no_second_run(site, log, run_jobs):
    for _ in range(2):
        follow_ups.sessions_changed(site)
        run_jobs(Kind.AUTO_RUN)
    assert site.runs.count() == 1


def test_five_automatic_runs_are_kept_and_all_that_were_asked_for(site, log, run_jobs):
    asked = flat_run(site, "/a /b")
    automatic = [flat_run(site, "/a /b", automatic=True) for _ in range(5)]
    follow_ups.sessions_changed(site)
    run_jobs(Kind.AUTO_RUN)
    assert list(site.runs.order_by("pk")) == [asked, *automatic[1:], current_run(site)]


def test_a_run_of_an_earlier_period_is_not_put_in_use(site, log, run_jobs):
    follow_ups.sessions_changed(site)
    run_jobs(Kind.AUTO_RUN)
    whole = request_run(site, FIRST, LAST, USUAL)
    request_run(site, FIRST, LAST - timedelta(1), USUAL)
    run_jobs(Kind.RUN)
    assert current_run(site) == whole


def test_the_stored_tree_is_the_one_that_the_settings_give(site, log, run_jobs):
    settings = HuncSettings(levels=1, similarity="minpc", seed=7, min_similarity=0.5)
    request_run(site, date(2020, 1, 1), LAST - timedelta(1), settings)
    run_jobs(Kind.RUN)
    run = current_run(site)
    assert run.first_day == FIRST
    assert load_tree(run) == mine(load_sessions(site, FIRST, run.last_day), settings)
    for profile in run.profiles.all():
        assert list(profile.urls.values()) == sorted(profile.urls.values(), reverse=True)


def test_a_kept_run_outlives_its_sessions_and_an_automatic_one_does_not(site, log, run_jobs):
    kept = request_run(site, FIRST, LAST, USUAL)
    follow_ups.sessions_changed(site)
    run_jobs(Kind.RUN, Kind.AUTO_RUN)
    kept.refresh_from_db()
    assert not is_stale(kept)
    delete_upload(log)
    run_jobs(Kind.DELETE_UPLOAD, Kind.AUTO_RUN)
    assert site.runs.get() == kept
    assert is_stale(kept)
    assert groups_in(kept) == {0, 1, 2, 3}
    request_evaluation(kept)
    run_jobs(Kind.EVALUATE_RUN, may_fail=True)
    assert "sessions of this run's period are gone" in site.jobs.get(state="failed").error


def test_a_run_cancelled_at_the_last_moment_stores_nothing(site, log, run_jobs, monkeypatch):
    run = request_run(site, FIRST, LAST, USUAL)

    def cancel_when_assigning(work, stage, done):
        if stage == "Assigning sessions":
            jobs.cancel(work.job)

    monkeypatch.setattr(jobs.Work, "report", cancel_when_assigning)
    run_jobs(Kind.RUN)
    run.refresh_from_db()
    assert (run.state, run.profiles.count(), current_run(site)) == ("cancelled", 0, None)


def test_deleting_a_waiting_run_leaves_no_job(site, log):
    delete_run(request_run(site, FIRST, LAST, USUAL))
    assert not site.runs.exists()
    assert not site.jobs.filter(kind=Kind.RUN).exists()


def test_deleting_the_run_in_use_brings_what_follows_up_to_date_though_another_ended_later(site):
    in_use, look_back = flat_run(site, "/a /b", automatic=True), flat_run(site, "/c /d")
    site.runs.filter(pk=look_back.pk).update(last_day=FIRST)
    delete_run(in_use)
    assert current_run(site) == look_back
    assert site.jobs.filter(kind=Kind.RECOMMEND).exists()


def test_a_run_is_refused_with_the_cause(site, log):
    with pytest.raises(InputError, match="must not be after"):
        request_run(site, LAST, FIRST, USUAL)
    with pytest.raises(InputError, match="no sessions in this period"):
        request_run(site, date.min, FIRST - timedelta(1), USUAL)
    for _ in range(MOST_PENDING):
        request_run(site, FIRST, LAST, USUAL)
    with pytest.raises(InputError, match="already waiting"):
        request_run(site, FIRST, LAST, USUAL)


@pytest.mark.parametrize("size", [100, 170, 500])
def test_portions_are_bounded_and_hold_each_session_once(site, log, settings, size):
    settings.WEBMINE_PORTION_SESSIONS = size
    run = flat_run(site)
    loaded = [portions.portion_sessions(run, each) for each in portions.plan_portions(run)]
    assert max(map(len, loaded)) <= size
    visitors = sorted(visitor for sessions in loaded for visitor in sessions.visitors.tolist())
    assert visitors == sorted(load_sessions(site).visitors.tolist())


def test_a_large_run_is_mined_in_parts_and_finds_the_same_groups(site, log, run_jobs, settings):
    settings.WEBMINE_PORTION_SESSIONS = 500
    job = request_run(site, FIRST, LAST, USUAL).job
    run_jobs(Kind.RUN)
    assert job.parts.filter(kind=Kind.PORTION, state="done").count() >= 3
    assert current_run(site).sessions == 1200
    assert groups_in(current_run(site)) == {0, 1, 2, 3}
    assert not Portion.objects.exists()


def test_a_second_attempt_mines_only_the_portions_that_are_left(
    site, log, run_jobs, settings, monkeypatch
):
    settings.WEBMINE_PORTION_SESSIONS = 500
    mined, real = [], portion_service.mine_portion

    def fail_once(work):
        mined.append(work.target)
        if len(mined) == 2:
            raise InputError("The disk is full.")
        real(work)

    monkeypatch.setattr(portion_service, "mine_portion", fail_once)
    run = request_run(site, FIRST, LAST, USUAL)
    run_jobs(Kind.RUN, may_fail=True)
    assert current_run(site) is None
    jobs.retry(run.job)
    run_jobs(Kind.RUN)
    assert (mined.count(mined[0]), mined.count(mined[1])) == (1, 2)
    assert current_run(site).sessions == 1200


def test_a_sample_of_a_large_period_spans_it_in_order(site, run_jobs, settings):
    settings.WEBMINE_PORTION_SESSIONS = 300
    sessions = plant(900, groups=2, noise=0, order="forward", days=1).sessions
    upload(site, sessions)
    run_jobs(Kind.INGEST)
    sample = portions.sample_sessions(flat_run(site), 100)
    in_first_group = ["topic-0" in " ".join(sample.visit(n)[:2]) for n in range(len(sample))]
    assert len(sample) == 100
    assert sum(in_first_group[:15]) > 10 > 3 > sum(in_first_group[-15:])


def test_odd_urls_are_stored_and_can_be_annotated(site, run_jobs):
    odd = ["/%E5%95%86%E5%93%81", "/%F0%9F%98%80", "/a%00b", "/%FF%ED%A0%80", "/" + "x" * 2000]
    sessions = Sessions.from_lists([["/", "/fees"], odd] * 20)
    upload(site, replace(sessions, starts=PLANTED.sessions.starts[:40]))
    run_jobs(Kind.INGEST, Kind.AUTO_RUN)
    run = site.runs.get()
    assert load_tree(run) == mine(load_sessions(site))
    profile = max(run.profiles.all(), key=lambda each: len(each.urls))
    annotate(profile, "Ödd", "")
    urls = site.annotations.get().urls
    assert len(urls) == len(odd)
    assert {"/商品", "/😀"} < set(urls)
