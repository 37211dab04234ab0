import csv
import re
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from django.urls import reverse

from profiling.core.synthetic.log import log_bytes
from profiling.queries.changes import recent_changes
from profiling.queries.runs import current_run
from profiling.queries.trends import memory_days
from profiling.services.intake.uploads import receive
from tests.support.traffic import traffic


@pytest.fixture
def fill(site, run_jobs):
    def with_days(days=24, rename=lambda url: url):
        rates = np.full((days, 3), 20.0)
        rates[:18, 0] = 0
        sessions, _ = traffic(rates)
        sessions = replace(sessions, urls=[rename(url) for url in sessions.urls])
        receive(site, "access.log", BytesIO(log_bytes(sessions)))
        run_jobs("ingest", "parse", "auto_run", "track")

    return with_days


@pytest.fixture
def get(client, site, owner):
    client.force_login(owner)
    return lambda name, **query: client.get(reverse(name, args=[site.slug]), query)


def rows_of(response):
    return list(csv.DictReader(response.getvalue().decode("utf-8-sig").splitlines()))


def test_a_few_days_are_too_early_to_judge(get, fill):
    fill(3)
    assert "too early" in get("trends").text


def test_a_change_has_the_name_colour_and_link_of_its_match_in_the_tree(get, fill, site):
    fill()
    match = recent_changes(site)[0].profile.match
    match.label, match.colour = "Newcomers", 5
    match.save()
    page = get("trends").text
    href = reverse("profile", args=[site.slug, match.run_id, match.number])
    assert f'<a href="{href}"><span class="chip c5">Newcomers</span></a>' in page
    assert "appeared on 20 Mar 2026" in page
    assert "1 change outside" in get("trends", to="2026-03-10").text


def test_profiles_are_shown_as_of_any_day(get, fill):
    fill()
    days = ["2026-01-01", "2026-03-10", "2026-03-25", "nonsense"]
    assert [len(get("trends", on=day).context["profiles"].rows) for day in days] == [0, 2, 3, 3]


def test_shares_changes_and_profiles_are_exported(get, fill):
    fill()
    shares = rows_of(get("trends", export="shares"))
    assert len(shares) == 24 * 3
    assert [row["Sessions"] for row in shares].count("0") == 18
    [change] = rows_of(get("trends", export="changes"))
    assert (change["Change"], change["Began"]) == ("new", "2026-03-20")
    assert (
        sum(float(row["Recent share"]) for row in rows_of(get("trends", export="profiles"))) > 0.95
    )


def test_markup_in_a_url_stays_text(get, fill):
    fill(rename=lambda url: url.replace("topic", "<blink>"))
    page = get("trends").text
    assert "&lt;blink&gt;" in page
    assert "<blink>" not in page


@pytest.mark.parametrize(("days", "kept"), [("30", 30), ("0", 7), ("366", 7), ("soon", 7)])
def test_an_owner_sets_the_memory_within_bounds(client, site, owner, days, kept):
    client.force_login(owner)
    client.post(reverse("trends-memory", args=[site.slug]), {"memory_days": days})
    assert memory_days(site) == kept
    assert site.jobs.filter(kind="track").exists() == (kept != 7)


def test_the_evaluation_is_a_job_whose_thresholds_can_be_moved_afterwards(
    client, get, fill, site, run_jobs
):
    fill(rename=lambda url: re.sub(r"^/section-./$", "/", url))
    assert "Not evaluated yet" in get("tracking-evaluation").text
    client.post(
        reverse("tracking-evaluation-start", args=[site.slug]), {"run": current_run(site).pk}
    )
    run_jobs("evaluate_tracking")

    def marks(**query):
        return len(get("tracking-evaluation", **query).context["hits"][2].traces[1]["x"])

    assert marks(coverage=1) > marks() == marks(coverage="most", order="sideways")
    summary = rows_of(get("tracking-evaluation", export="tracking-evaluation"))
    assert len(summary) == 6
    assert min(float(row["Recall"]) for row in summary) > 0.8
