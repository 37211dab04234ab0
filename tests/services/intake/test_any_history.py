"""Whatever a site has been through, its figures are those of its lines and its rules."""

from dataclasses import replace

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from profiling.queries.uploads import site_rules
from profiling.services.intake import uploads
from profiling.services.intake.rules import change_rules
from tests.support.intake import DAY, FIREFOX, GOOGLEBOT, START, address, line
from tests.support.intake_sites import (
    BUILDING,
    adds_up,
    all_text,
    everything,
    ingest,
    set_rules,
    twin_sites,
)

TODAY = (timezone.now() - START).days * DAY
AGES = (40, 39, 20, 19, 5)


def request(age, second, who, target, agent, referrer):
    """Each age has addresses of its own, so that what is left of them can be told."""
    client = 256 * age + who
    named = {"ip": address(client)}
    fields = {"agent": agent.format(**named), "referrer": referrer.format(**named)}
    return line(target.format(**named), at=TODAY - age * DAY + second, who=client, **fields)


requests = st.builds(
    request,
    age=st.sampled_from(AGES),
    second=st.sampled_from([0, 1, 30, 1000]),
    who=st.integers(1, 3),
    target=st.sampled_from(["/", "/a", "/site.css", "/p?id=1", "/p?id=2&token=x", "/whois/{ip}"]),
    agent=st.sampled_from([FIREFOX, FIREFOX, FIREFOX + " Proxy/{ip}", GOOGLEBOT]),
    referrer=st.sampled_from(["-", "https://example.com/", "https://example.org/", "http://{ip}/"]),
)
changes = st.sampled_from(
    [
        *({"retention_days": days} for days in (30, 10, 1)),
        *({"timeout_minutes": minutes} for minutes in (5, 30)),
        *({"time_zone": zone} for zone in ("Asia/Tokyo", "UTC")),
        *({"exclude": urls} for urls in (("/a",), ())),
        *({"exclude_addresses": ranges} for ranges in (("198.18.40.0/23",), ("198.18.20.1",), ())),
        {"exclude_referrers": ("example.org",)},
        {"people_agents": ("*bot*",)},
        {"robot_agents": ("*Proxy*",)},
        {"keep_parameters": ("id",)},
        {"merge": (("/p*", "/p"),)},
    ]
)
steps = st.lists(
    st.one_of(st.lists(requests, min_size=3, max_size=15), changes, changes, st.integers(0, 3)),
    min_size=3,
    max_size=7,
)


@pytest.mark.usefixtures("touchy_pipeline")
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(requests, min_size=10, max_size=30), steps, st.sampled_from([30, 10]))
def test_uploads_deletions_rules_and_expiries_in_any_order(run_jobs, first, steps, days):
    worn, fresh = twin_sites()
    files = {}
    for step in [first, steps[0], {"retention_days": days}, *steps[1:]]:
        if isinstance(step, list):
            files[ingest(worn, step)] = step
        elif isinstance(step, dict):
            set_rules(worn, **step)
        elif files:
            gone = list(files)[step % len(files)]
            uploads.delete_upload(gone)
            del files[gone]
        run_jobs(*BUILDING)
    kept_days = site_rules(worn).retention_days
    assert not [age for age in AGES if age > kept_days and f"198.18.{age}." in all_text()]
    assert all(map(adds_up, files))

    change_rules(fresh, replace(site_rules(worn), retention_days=100))  # nothing is that old
    for lines in files.values():
        ingest(fresh, lines)
    assert everything(worn) == everything(fresh)
