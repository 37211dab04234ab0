"""Things done to one site at the same moment, on a real server. RACES=20 tries for longer."""

import copy
import os
import random
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest

from profiling.core.synthetic.log import log_bytes
from profiling.core.synthetic.planted import plant
from profiling.queries.credentials import digest
from tests.support.crowd import Visitor
from tests.support.forms import SECRET, TOKEN, hidden
from tests.support.programs import wait_until

ROUNDS = int(os.environ.get("RACES", 2))
LOGS = [
    log_bytes(plant(400, days=3, first_day=date(2026, 3, 2 + n), seed=n).sessions, assets=1)
    for n in range(3)
]
SESSIONS = """
    SELECT day, start, "end", page_views, entry FROM profiling_session
    WHERE site_id = (SELECT id FROM profiling_site WHERE slug = '{}') ORDER BY 1, 2, 3, 4, 5
"""
WRITING = """
    SELECT 1 FROM profiling_job WHERE lane = 'sessions' AND state IN ('waiting', 'running')
"""


@pytest.fixture(scope="module")
def server(install):
    with install(WEBMINE_REST_SECONDS="0").serve() as running:
        yield running
        running.installation.wait_for_jobs()
    assert "ERROR" not in running.output
    assert "deadlock" not in running.output


class Owner(Visitor):
    """Of a new site that has the first log."""

    def __init__(self, server, slug):
        super().__init__(server.url)
        self.slug, self.sql = slug, server.installation.sql
        self.post("/new-site/", name=slug, time_zone="UTC")
        self.upload(slug, LOGS[0])
        self.first = self.sql("SELECT max(id) FROM profiling_upload")[0][0]
        rules = {"time_zone": "Asia/Tokyo", "timeout_minutes": 30, "exclude": "/section-0/*"}
        self.steps = [
            lambda: self.upload(slug, LOGS[1]),
            lambda: self.upload(slug, LOGS[2]),
            lambda: self.change_rules(**rules),
            lambda: self.post(f"/sites/{slug}/uploads/{self.first}/delete/"),
        ]

    def change_rules(self, **rules):
        status, page = self.post(f"/sites/{self.slug}/rules/", **rules)
        if 'name="proposed"' not in page:  # the site has gone
            return status, page
        return self.post(
            f"/sites/{self.slug}/rules/proposal/", **hidden(page) | {"confirmed": "on"}
        )

    def delete_site(self):
        return self.post(f"/sites/{self.slug}/delete/", name=self.slug)

    def sessions(self):
        wait_until(lambda: not self.sql(WRITING))
        return self.sql(SESSIONS.format(self.slug))


def at_once(steps, seed):
    """The status that each was answered with."""
    chance = random.Random(seed)
    time.sleep(chance.uniform(0, 0.3))

    def after(pause, step):
        time.sleep(pause)
        return step()[0]

    with ThreadPoolExecutor(len(steps)) as threads:
        return set(threads.map(after, [chance.uniform(0, 0.05) for _ in steps], steps))


def test_uploads_a_rule_change_and_a_delete_at_once_end_as_they_would_in_turn(server):
    calm = Owner(server, "calm")
    for step in calm.steps:
        calm.sessions()
        step()
    expected = calm.sessions()
    assert 400 < len(expected) < 800  # of two logs, without one section
    for number in range(ROUNDS):
        owner = Owner(server, f"raced-{number}")
        assert at_once(owner.steps, number) == {200, 201}
        assert owner.sessions() == expected


def test_a_site_deleted_in_the_midst_of_them_leaves_nothing(server):
    for number in range(3 * ROUNDS):
        owner = Owner(server, f"doomed-{number}")
        assert max(at_once([*owner.steps, owner.delete_site], number)) < 500
        assert not owner.sql("SELECT 1 FROM profiling_site WHERE slug LIKE 'doomed-%'")


def test_a_form_sent_many_times_at_once_is_carried_out_once(server):
    owner = Owner(server, "eager")

    def storm(page, **values):
        token = TOKEN.search(owner.open(page).decode())[1]
        cookies = list(owner.cookies)

        def send(_):
            tab = copy.copy(owner)  # with cookies of its own, as each answer is followed here
            tab.keep(cookies)
            return tab.post(page, csrfmiddlewaretoken=token, **values)

        with ThreadPoolExecutor(8) as threads:
            return list(threads.map(send, range(8)))

    answers = storm("/sites/eager/tokens/", name="storm", scope="read")
    (secret,) = {SECRET.search(text)[1] for _, text in answers}
    assert owner.sql("SELECT digest FROM profiling_token") == [(digest(secret),)]
    for status, text in storm("/sites/eager/delete/", name="eager"):
        assert (status, "eager is deleted" in text) == (200, True)


def test_two_imports_at_once_can_be_the_first_commands(installation, tmp_path):
    def ingest(number):
        (log := tmp_path / f"{number}.log").write_bytes(LOGS[number])
        installation.run("ingest", ["shop", "Shop"][number], log)

    with ThreadPoolExecutor(2) as threads:
        list(threads.map(ingest, range(2)))
    assert installation.sql("SELECT state FROM profiling_upload") == [("counted",)] * 2
    assert installation.sql("SELECT slug FROM profiling_site") == [("shop",)]
