from datetime import timedelta

import pytest

from profiling.core.outcomes import Kind
from profiling.queries.one_session import find_session
from tests.support.intake import HOUR, MIDNIGHT, SITE, START, crowd, line, visit
from tests.support.intake_sites import ingest, set_rules
from tests.support.sessions import behind_cdn, session_of

pytestmark = pytest.mark.usefixtures("run_jobs")


def requests(site, entry, *columns):
    return find_session(site, *session_of(site, entry)).requests[columns].rows()


def test_a_session_is_found_by_its_visitor_and_start(site):
    ingest(site, visit("/z", "/a") + visit("/later", at=2 * HOUR))
    visitor, start = session_of(site, "/z")
    found = find_session(site, visitor, start)
    assert found.views["url", "previous"].rows() == [("/z", ""), ("/a", "/z")]
    assert (found.start, found.end) == (START, START + timedelta(seconds=30))
    for missing in ((visitor, start + 30), (10**30, start), (visitor, 10**30)):
        assert find_session(site, *missing) is None


def test_each_request_says_what_it_was_taken_for(site):
    set_rules(site, exclude=("/private",))
    here = f"{SITE}/z"
    own = [
        line("/zz-old", status=301),
        *visit("/z"),
        line("/api/basket", 2, referrer=here),
        line("/gone", 20, status=404, referrer=here),
        line("/search", 30, method="POST", referrer=here),
        line("/private", 40, referrer=here),
    ]
    ingest(site, own + crowd(5) + visit("/later", at=2 * HOUR))
    assert requests(site, "/z", "url", "kind") == [
        ("/zz-old", Kind.ERROR),
        ("/z", Kind.PAGE_VIEW),
        ("/site.css", Kind.ASSET),
        ("/api/basket", Kind.BACKGROUND),
        ("/gone", Kind.ERROR),
        ("/search", Kind.OTHER_METHOD),
        ("/private", Kind.EXCLUDED),
    ]


def test_requests_go_on_past_midnight_and_count_once_in_overlapping_files(site):
    lines = visit("/z", "/a", at=MIDNIGHT - 10)
    ingest(site, lines)
    ingest(site, lines + crowd(2), "again.log")
    assert requests(site, "/z", "url") == [("/z",), ("/site.css",), ("/a",)]


@pytest.mark.parametrize("retention_days", [0, 36_500])
def test_behind_a_cdn_only_the_visitors_own_chain_is_listed(site, retention_days):
    set_rules(site, retention_days=retention_days)
    ingest(site, behind_cdn())
    assert requests(site, "/7", "url", "kind") == [
        ("/7", Kind.PAGE_VIEW),
        ("/site.css", Kind.ASSET),
        ("/7/more", Kind.PAGE_VIEW),
    ]


def test_retention_hides_the_addresses_in_urls(site):
    set_rules(site, retention_days=36_500)
    ingest(site, [*visit("/z"), line("/whois/192.0.2.44", 9, status=404)])
    assert requests(site, "/z", "url")[-1] == ("/whois/[address]",)


@pytest.mark.parametrize(
    ("asked", "shown"),
    [
        ("/a?page=2&Token=hush", "/a?page=2&Token=…"),
        ("/a?gclid=hush&fbclid=hush", "/a?gclid=…&fbclid=…"),
        ("/a?x=1;gclid=hush", "/a?x=…"),
        ("/a?to=me%40hush.org", "/a?to=…"),
        ("/a?next=%2Fb%3Fkey%3Dhush", "/a?next=…"),
        (f"/a?k={'f0' * 16}&{'e1' * 16}", "/a?k=…&…"),
        ("/a;jsessionid=hush", "/a"),
    ],
)
def test_no_secret_is_shown(site, asked, shown):
    ingest(site, [*visit("/z"), line(asked, 9, status=404, referrer=SITE + asked)])
    assert requests(site, "/z", "url", "referrer")[-1] == (shown, shown)
