"""The downloads and POSTs that are kept with people's sessions."""

import pytest

from profiling.core.sessions.stored import unpack_sessions
from profiling.models.sites import Site
from tests.support.intake import GOOGLEBOT, HOUR, MIDNIGHT, SITE, line, visit
from tests.support.intake_sites import BUILDING, all_text, everything, ingest, set_rules, twin_sites


def actions(site: Site):
    views = unpack_sessions(site.days.order_by("day").values_list("views", flat=True))
    return [row for row in views.select("url", "actions").rows() if row[1]]


def sent(target, at=10, **fields):
    return line(target, at, **{"method": "POST", "referrer": f"{SITE}/a"} | fields)


@pytest.mark.parametrize(
    ("lines", "kept"),
    [
        ([sent("/sdk.zip?key=1", method="GET")], "D/sdk.zip"),
        ([sent("/a.pdf", at, method="GET", status=206) for at in (10, 11)], "D/a.pdf"),
        ([sent("/send?email=a@example.org")], "P/send"),
        ([sent("/send", 1, status=302)], "P/send"),
        ([sent("/send", 1)], "A/send"),
        ([sent("/a?x=1&wc-ajax=add_to_cart"), sent("/b", 12)], "P/b\nP/a?wc-ajax=add_to_cart"),
        ([sent("/send", status=status) for status in (301, 307, 403, 500)], ""),
        ([sent("/sdk.zip", method="GET", status=404), sent("/sdk.zip", method="HEAD")], ""),
        ([sent("/app.js.gz", method="GET")], ""),
        ([sent("/send", HOUR)], ""),
        ([sent("/send", who=2), sent("/sdk.zip", method="GET", agent=GOOGLEBOT)], ""),
    ],
)
def test_what_succeeded_is_kept_with_the_page_before_it(site, lines, kept):
    ingest(site, [*visit("/a"), *lines])
    assert actions(site) == ([("/a", kept)] if kept else [])


def test_a_form_comes_before_the_page_that_it_leads_to_in_the_same_second(site):
    ingest(site, [*visit("/a", "/thanks"), sent("/send", 30, status=303)])
    assert actions(site) == [("/a", "P/send")]


def test_a_form_just_after_midnight_goes_to_the_page_that_it_leads_to(site):
    ingest(site, [*visit("/a", "/thanks", at=MIDNIGHT - 20), sent("/send", MIDNIGHT + 9)])
    assert actions(site) == [("/thanks", "P/send")]


def test_the_order_of_uploads_does_not_matter(db):
    one, other = twin_sites()
    parts = [visit("/a"), [sent("/send")], [sent("/sdk.zip", 20, method="GET")]]
    for site, order in ((one, parts), (other, parts[::-1])):
        for lines in order:
            ingest(site, lines)
    assert actions(one) == actions(other) == [("/a", "P/send\nD/sdk.zip")]
    assert everything(one)["digests"] == everything(other)["digests"]


def test_retention_leaves_no_address_in_an_action_or_a_goal(site, run_jobs):
    ingest(site, [*visit("/a"), sent("/ban/203.0.113.77")])
    site.goals.create(name="Ban 203.0.113.77", kind="post", pattern="/ban/203.0.113.77")
    set_rules(site, retention_days=1)
    run_jobs(*BUILDING)
    assert actions(site) == [("/a", "P/ban/[address]")]
    assert site.goals.get().pattern == "/ban/[address]"
    assert "203.0.113.77" not in all_text()
