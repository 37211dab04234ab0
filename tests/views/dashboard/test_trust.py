import html
import re
from pathlib import Path

from profiling.core.sessions.summary import BEHIND_PROXY
from profiling.queries.certainty import OUTDATED
from profiling.queries.sessions import data_warnings
from tests.support.dashboard import upload
from tests.support.intake import DAY, crowd, line
from tests.support.programs import ROOT
from tests.support.sessions import behind_cdn, outdate


def card(client, home, **query):
    text = client.get(home, query).text.partition('id="trust"')[2].partition("</section>")[0]
    return " ".join(html.unescape(text).split())


def fill(site, run_jobs, lines):
    upload(site, run_jobs, "".join(lines).encode())


def test_people_who_load_assets_are_confirmed(site, run_jobs, client, home):
    fill(site, run_jobs, crowd(10))
    assert "100% of the sessions are confirmed" in card(client, home)
    assert data_warnings(site) == []


def test_a_log_without_assets_warns_that_the_count_may_be_high(site, run_jobs, client, home):
    fill(site, run_jobs, [line(at=n, who=n) for n in range(10)])
    assert "10 could not be tested" in card(client, home)
    (warning,) = data_warnings(site)
    assert "may be too high: for 100% of the sessions" in warning


def test_a_cdn_is_named_only_in_the_periods_behind_it(site, run_jobs, client, home):
    fill(site, run_jobs, behind_cdn() + crowd(10, at=DAY))
    assert BEHIND_PROXY in card(client, home)
    assert "on 1 of 2 days" in card(client, home)
    assert "CDN" not in card(client, home, period="1d")


def test_what_to_log_behind_a_cdn_is_what_the_manual_says(site, run_jobs, client, home):
    fill(site, run_jobs, behind_cdn())
    manual = Path(ROOT, "docs/logs.md").read_text()
    formats = re.findall(r"<pre><code>(.*?)</code>", card(client, home))
    assert len(formats) == 2
    assert all(word.strip("';\"") in manual for each in formats for word in each.split())


def test_days_of_an_earlier_release_claim_no_certainty(site, run_jobs, client, home):
    fill(site, run_jobs, crowd(10))
    outdate(site)
    assert "confirmed" not in card(client, home)
    assert data_warnings(site) == [OUTDATED]
