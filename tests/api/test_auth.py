import multiprocessing
import time
from contextlib import closing

import pytest
from django.db import connections

from profiling.services.accounts.rates import take_turn
from tests.support.api import ask, caller, caller_of


@pytest.fixture
def rate(settings, tmp_path):
    settings.WEBMINE_HOME, settings.WEBMINE_API_RATE = tmp_path, 3
    return settings


def test_a_missing_token_and_a_wrong_one_are_told_apart(client, db):
    missing, wrong = client.get("/api/v1/site"), caller("wrong").get("/api/v1/site")
    assert (missing.status_code, wrong.status_code) == (401, 401)
    assert "Authorization: Bearer" in missing.json()["detail"]
    assert "unknown or revoked" in wrong.json()["detail"]


def test_a_token_over_its_rate_is_told_when_to_come_back(rate, site, owner, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    busy, quiet = caller_of(site, owner), caller_of(site, owner)
    answers = [busy.get("/api/v1/site") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert quiet.get("/api/v1/site").status_code == 200
    later = now + int(answers[-1]["Retry-After"])
    monkeypatch.setattr(time, "time", lambda: later)
    assert [busy.get("/api/v1/site").status_code for _ in range(2)] == [200, 429]


def test_processes_share_a_tokens_rate(rate, monkeypatch):
    rate.WEBMINE_API_RATE = 512
    monkeypatch.setattr(time, "time", lambda: 1_000_000.0)
    with multiprocessing.get_context("fork").Pool(3) as pool:
        waits = pool.map(take_turn, [7] * 3000, chunksize=100)
    assert waits.count(0) == 512


def test_a_clock_that_is_put_back_blocks_nobody(rate, monkeypatch):
    take_turn(1)
    monkeypatch.setattr(time, "time", lambda: 1_000_000.0)
    assert take_turn(1) == 0


def test_answers_do_not_wait_for_a_job_that_is_writing(transactional_db, site, owner):
    api = caller_of(site, owner)
    with closing(connections.create_connection("default")) as job, job.cursor() as cursor:
        cursor.execute("BEGIN")
        cursor.execute("UPDATE profiling_site SET time_zone = 'UTC'")
        assert ask(api, {"urls": []}).status_code == 200


def test_the_description_needs_an_account_or_a_token(client, site, owner):
    assert client.get("/api/v1/openapi.json").status_code == 302
    assert "/api/v1/trends" in caller_of(site, owner).get("/api/v1/openapi.json").json()["paths"]
