from dataclasses import replace
from datetime import date, timedelta
from io import BytesIO

import numpy as np
import pytest

from profiling.core.durations import DAY_SECONDS
from profiling.core.rules import Rules
from profiling.core.sessions.table import Sessions
from profiling.core.synthetic.log import log_bytes
from profiling.core.synthetic.planted import midnight
from profiling.models.trends import Checkpoint, Sighting
from profiling.queries.trends import tracked_profiles
from profiling.services.intake.rules import change_rules
from profiling.services.intake.uploads import delete_upload, receive
from profiling.services.jobs import enqueue
from profiling.services.sites import site_named
from profiling.services.trends import tracking
from profiling.services.trends.memory import set_memory
from tests.support.traffic import MONDAY, traffic

RATES = np.full((26, 3), 25.0)
RATES[:18, 0] = 0
SESSIONS, GROUPS = traffic(RATES)


def days(first, end):
    numbers = (SESSIONS.starts - midnight(MONDAY)) // DAY_SECONDS
    return log_bytes(SESSIONS.take((first <= numbers) & (numbers < end)))


@pytest.fixture
def settle(run_jobs):
    return lambda: run_jobs("ingest", "parse", "rebuild", "delete_upload", "track")


@pytest.fixture
def upload(settle):
    def send(site, log):
        received = receive(site, "access.log", BytesIO(log))
        settle()
        return received

    return send


@pytest.fixture
def fresh(upload):
    """What a site that got this log in one piece learns."""

    def learn(log):
        upload(other := site_named("fresh.example"), log)
        return learned(other)

    return learn


def learned(site):
    seen = Sighting.objects.filter(day__site=site).order_by("day__day", "number")
    fields = ("day__day", "day__sessions", "number", "urls", "weight")
    return list(seen.values_list(*fields))


def row_ids(site):
    return dict(site.tracked_days.values_list("day", "pk"))


def test_an_upload_gives_each_days_profiles(site, upload):
    upload(site, days(0, 26))
    assert set(GROUPS[0].urls) in [set(each.prototypes[0]) for each in tracked_profiles(site)]
    assert [len(tracked_profiles(site, MONDAY + timedelta(n))) for n in (-1, 10, 99)] == [0, 2, 3]


def test_uploads_in_turn_equal_one_and_replay_only_the_unfinished_day(site, upload, fresh):
    upload(site, days(0, 19))
    before = row_ids(site)
    upload(site, days(19, 26))
    again = [day for day, pk in before.items() if row_ids(site)[day] != pk]
    assert again == [MONDAY + timedelta(18)]
    assert learned(site) == fresh(days(0, 26))


def test_a_late_upload_is_replayed_from_the_checkpoint_before_it(site, upload, fresh):
    upload(site, days(0, 15) + days(17, 26))
    before = row_ids(site)
    upload(site, days(15, 17))
    assert learned(site) == fresh(days(0, 26))
    assert row_ids(site)[MONDAY + timedelta(7)] == before[MONDAY + timedelta(7)]


def test_a_deleted_upload_is_as_if_it_never_came(site, upload, settle, fresh):
    first, second = upload(site, days(0, 17)), upload(site, days(17, 26))
    delete_upload(second)
    settle()
    assert learned(site) == fresh(days(0, 17))
    delete_upload(first)
    settle()
    assert learned(site) == []
    assert not Checkpoint.objects.filter(day__site=site).exists()


def test_a_changed_rule_is_applied_to_the_history(site, upload, settle):
    upload(site, days(0, 26))
    change_rules(site, Rules(exclude=("*/topic-0/*", "/section-0/")))
    settle()
    assert len(tracked_profiles(site)) == 2


def test_a_session_cut_by_the_end_of_a_file_at_midnight_is_learned_once(site, upload, fresh):
    visits = Sessions.from_lists([["/a", "/b", "/c", "/d", "/e", "/f"]] * 5)
    starts = np.full(5, midnight(MONDAY) + DAY_SECONDS - 20)
    lines = log_bytes(replace(visits, starts=starts)).splitlines(keepends=True)
    upload(site, b"".join(lines[:12]))
    upload(site, b"".join(lines[12:]))
    [profile] = tracked_profiles(site)
    assert (profile.sessions, len(profile.urls)) == (5, 6)
    assert learned(site) == fresh(b"".join(lines))


def test_each_day_has_its_own_sessions_in_a_zone_whose_clocks_change(site, upload, settle):
    upload(site, days(0, 12))
    change_rules(site, Rules(time_zone="America/New_York"))
    settle()
    stored = site.days.filter(sessions__gt=0).values_list("day", "sessions")
    assert set(site.tracked_days.values_list("day", "sessions")) == set(stored)


def test_days_are_learned_as_stored_while_a_new_zone_awaits_its_rebuild(site, upload, run_jobs):
    upload(site, days(0, 12))
    change_rules(site, Rules(time_zone="America/New_York"))
    set_memory(site, 10)
    run_jobs("track")
    stored = site.days.filter(sessions__gt=0).values_list("day", "sessions")
    assert set(site.tracked_days.values_list("day", "sessions")) == set(stored)


def test_a_longer_memory_remembers_more(site, upload, settle):
    upload(site, days(0, 26))
    before = tracked_profiles(site)[0].sessions
    set_memory(site, 60)
    settle()
    assert tracked_profiles(site)[0].sessions > 2 * before


def test_with_nothing_new_nothing_is_written(site, upload, settle):
    upload(site, days(0, 3))
    before = row_ids(site)
    enqueue("track", site)
    settle()
    assert row_ids(site) == before


def test_a_day_that_changes_during_the_job_is_learned_again(site, upload, settle, monkeypatch):
    load = tracking.load_sessions

    def load_while_it_changes(site, first, last):
        site.days.filter(day=MONDAY).update(digest="changed")
        return load(site, first, last)

    with monkeypatch.context() as patch:
        patch.setattr(tracking, "load_sessions", load_while_it_changes)
        upload(site, days(0, 3))
    assert site.tracked_days.get(day=MONDAY).source == ""


def test_checkpoints_thin_out_with_age_and_none_is_ever_wanted_back():
    history = [date(2025, 1, 1) + timedelta(number) for number in range(400)]
    kept = tracking.checkpoint_days(history)
    assert len(kept) < 25
    assert set(history[-4:-1]) <= kept
    assert kept - {history[-2]} <= tracking.checkpoint_days(history[:-1])
