from dataclasses import replace
from datetime import date

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from profiling.core.rules import Rules
from profiling.queries.uploads import site_rules
from profiling.services.intake import effects
from profiling.services.intake.effects import Figures, effect_of
from tests.support.intake import DAY, GOOGLEBOT, MIDNIGHT, MINUTE, crowd, line, visit
from tests.support.intake_sites import BUILDING, ingest, set_rules, stored_visits

pytestmark = pytest.mark.usefixtures("run_jobs")


def stored_figures(site):
    visits = stored_visits(site)
    urls = [url for each in visits for url in each]
    robots = sum(day.robot_requests for day in site.days.all())
    return Figures(len(visits), len(urls), len(set(urls)), robots)


@pytest.mark.parametrize(
    "change",
    [
        {"exclude": ("/about",)},
        {"merge": (("/p/*", "/p/"),)},
        {"timeout_minutes": 5},
        {"time_zone": "Asia/Kathmandu"},
        {"people_agents": ("*Googlebot*",)},
        {"ignored_reasons": ("no_assets",)},
        {"log_formats": ("$request_uri|$status|$remote_addr|$msec",)},
    ],
    ids=lambda change: next(iter(change)),
)
def test_the_effect_is_what_saving_gives_and_stores_nothing(site, run_jobs, change):
    late = visit("/a", "/b", at=MIDNIGHT - MINUTE, pause=10 * MINUTE)
    ingest(site, [*crowd(target=lambda n: f"/p/{n % 3}"), *late, line(who=7)])
    ingest(site, [*late, line(agent=GOOGLEBOT), "/odd|200|198.18.0.2|1772659300\n"])
    with CaptureQueriesContext(connection) as queries:
        effect = effect_of(site, replace(site_rules(site), **change))
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert effect.is_whole
    assert effect.before == stored_figures(site)
    set_rules(site, **change)
    run_jobs(*BUILDING)
    assert effect.after == stored_figures(site)


def test_the_pages_that_lose_most_come_first(site):
    ingest(site, visit("/a/1", "/a/2", "/b", "/a/2"))
    effect = effect_of(site, Rules(merge=(("/a/*", "/a/"),)))
    assert effect.losses == [("/a/2", 2, 0), ("/a/1", 1, 0)]
    assert effect.gains == [("/a/", 0, 3)]
    assert not effect.removes_most


def test_only_the_newest_days_are_tried(site, monkeypatch):
    ingest(site, [each for day in range(5) for each in visit("/a", "/b", at=day * DAY)])
    monkeypatch.setattr(effects, "MOST_LINES", 7)
    effect = effect_of(site, Rules(time_zone="America/Adak"))
    assert (effect.first, effect.last) == (date(2026, 3, 4), date(2026, 3, 5))
    assert (effect.is_whole, effect.has_whole_days) == (False, True)
    assert effect.before == effect.after == Figures(2, 4, 2, 0)


def test_of_a_day_that_is_too_large_only_a_part_is_tried(site, monkeypatch):
    for who in range(3):
        ingest(site, visit("/a", "/b", who=who, at=who * MINUTE))
    monkeypatch.setattr(effects, "MOST_LINES", 2)
    effect = effect_of(site, Rules(exclude=("/*",)))
    assert (effect.before.sessions, effect.has_whole_days, effect.removes_most) == (2, False, True)


def test_a_site_without_lines_has_no_days_to_try(site):
    effect = effect_of(site, Rules(exclude=("/*",)))
    assert (effect.first, effect.before, effect.removes_most) == (None, Figures(), False)
