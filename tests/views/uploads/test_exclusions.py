import re
from dataclasses import replace

import pytest
from django.urls import reverse

from profiling.core.profiles import Tree
from profiling.core.rules import exactly
from profiling.models.intake import ChunkText
from profiling.queries.uploads import site_rules
from tests.support import dashboard, intake
from tests.support.intake import FIREFOX, address, crowd, line
from tests.support.intake_sites import ingest, stored_visits
from tests.support.sessions import behind_cdn, outdate, session_of

ODD = f"{FIREFOX} Odd/1"
READERS = crowd(12)
SUSPECT = [
    line("/offer", 500, who=7, agent=ODD, referrer="https://a.spam.example/x"),
    line("/site.css", 501, who=7, agent=ODD, referrer="https://example.com/offer"),
]


def offered(response):
    return {option.by: option.entries for option, *_ in response.context["alternatives"]}


def save(client, site, response):
    form = response.context["form"]
    posted = {field.name: field.value() for field in form} | {"confirmed": "on"}
    return client.post(reverse("rules-proposal", args=[site.slug]), posted)


def test_a_session_is_left_out_by_its_address(site, visit, client, run_jobs):
    ingest(site, READERS + SUSPECT)
    response = visit("session-exclude", *session_of(site, "/offer"))
    assert offered(response) == {
        "address": ["198.18.0.7"],
        "range": ["198.18.0.0/24"],
        "source": ["a.spam.example"],
        "agent": [exactly(ODD)],
    }
    effect = response.context["effect"]
    assert (effect.before.sessions, effect.after.sessions) == (13, 12)
    assert not re.search(r'(href|action)="[^"]*198\.18', response.text)
    assert save(client, site, response).url == reverse("overview", args=[site.slug])
    run_jobs("rebuild")
    assert site_rules(site).exclude_addresses == ("198.18.0.7",)
    assert ["/offer"] not in stored_visits(site)


@pytest.mark.parametrize("by", ["range", "source", "agent"])
def test_each_alternative_removes_the_session(site, visit, run_jobs, by):
    ingest(site, READERS + SUSPECT)
    response = visit("session-exclude", *session_of(site, "/offer"), query=f"?by={by}")
    assert response.context["chosen"].by == by
    assert response.context["effect"].losses == [("/offer", 1, 0)]


def test_an_ipv6_visitor_is_left_out_with_its_whole_subnet(site, visit, run_jobs):
    ingest(site, READERS + [each.replace(address(7), "2001:db8:1:2::9") for each in SUSPECT])
    response = visit("session-exclude", *session_of(site, "/offer"))
    assert offered(response)["address"] == ["2001:db8:1:2::/64"]
    assert offered(response)["range"] == ["2001:db8:1::/48"]
    assert response.context["effect"].losses == [("/offer", 1, 0)]


def test_no_address_is_offered_once_the_text_has_expired(site, visit, run_jobs):
    ingest(site, READERS + SUSPECT)
    ChunkText.objects.all().delete()
    response = visit("session-exclude", *session_of(site, "/offer"), query="?by=address")
    assert list(offered(response)) == ["source", "agent"]
    assert "has expired" in response.text


def test_a_cdns_address_is_never_offered(site, visit, run_jobs):
    ingest(site, behind_cdn())
    response = visit("session-exclude", *session_of(site, "/7"))
    assert list(offered(response)) == ["agent"]
    assert "203.0.113" not in response.text


def test_a_session_that_no_rule_can_name_says_so(site, visit, client, run_jobs):
    ingest(site, ['host.example - - [01/Mar/2026:10:00:00 +0000] "GET /a HTTP/1.0" 200 5\n'])
    response = visit("session-exclude", *session_of(site, "/a"))
    assert "No rule can name this session" in client.get(response.url).text


def test_nothing_is_proposed_until_an_upgrade_has_read_the_logs(site, visit, client, run_jobs):
    ingest(site, READERS + SUSPECT)
    outdate(site)
    response = visit("session-exclude", *session_of(site, "/offer"))
    assert "being read again" in client.get(response.url).text
    response = visit("source-exclude", query="?name=a.spam.example")
    assert "being read again" in client.get(response.url).text


def test_a_source_is_left_out_by_its_host_or_its_domain(site, visit, run_jobs):
    ingest(site, READERS + SUSPECT)
    response = visit("source-exclude", query="?name=a.spam.example")
    assert offered(response) == {
        "source": ["a.spam.example"],
        "domain": ["spam.example", "*.spam.example"],
    }
    assert response.context["effect"].losses == [("/offer", 1, 0)]


def test_only_owners_are_offered_to_leave_a_source_out(site, visit, client, viewer, run_jobs):
    ingest(site, READERS + SUSPECT)
    offers = re.compile(r"exclude/source/\?name=([^\"]*)")
    assert offers.findall(visit("overview", query="?sources-by=source").text) == ["a.spam.example"]
    client.force_login(viewer)
    assert not offers.findall(visit("overview", query="?sources-by=source").text)


def test_saving_leads_away_from_the_filter_by_what_is_removed(site, visit, run_jobs):
    ingest(site, READERS + SUSPECT)
    response = visit("source-exclude", query="?name=a.spam.example&source=a.spam.example")
    assert response.context["back"] == reverse("overview", args=[site.slug])


def test_a_tagged_source_is_left_out_by_the_host_that_sent_it(site, visit, run_jobs):
    ingest(site, READERS + [each.replace("/offer", "/offer?utm_source=deals") for each in SUSPECT])
    assert offered(visit("source-exclude", query="?name=deals")) == {"source": ["a.spam.example"]}


@pytest.mark.parametrize("name", ["", "nowhere.example", "*", "<b>"])
def test_a_source_that_sent_nobody_proposes_nothing(site, visit, run_jobs, name):
    ingest(site, READERS)
    assert visit("source-exclude", query=f"?name={name}").status_code == 302


def strangers(referrer=lambda n: "-", agent=lambda n: FIREFOX, who=lambda n: n):
    found = []
    for n in range(6):
        first, *rest = intake.visit("/", "/offer", at=intake.DAY * n, who=who(n), agent=agent(n))
        found += [first.replace('"-"', f'"{referrer(n)}"'), *rest]
    return found


@pytest.mark.parametrize(
    ("lines", "by", "entries"),
    [
        (strangers(lambda n: f"https://s{n % 2}.example/"), "source", ["s0.example", "s1.example"]),
        (strangers(agent=lambda n: ODD), "agent", [exactly(ODD)]),
        (strangers(who=lambda n: 7), "address", ["198.18.0.7"]),
        (
            [e for n in range(6) for e in intake.visit("/offer", at=60 * n, who=n)],
            "pages",
            ["/offer"],
        ),
    ],
)
def test_a_profile_is_left_out_by_what_sets_it_apart(site, visit, run_jobs, lines, by, entries):
    ingest(site, READERS + lines)
    offers = dashboard.profile(1, None, "Offers", ["/", "/offer"])
    others = replace(offers, id=2, prototypes=[["/", "/about"]])
    run = dashboard.publish(site, Tree((offers, others), 18, 0))
    response = visit("profile-exclude", run.pk, 1)
    chosen = response.context["chosen"]
    assert (chosen.by, chosen.entries) == (by, entries)
    assert (chosen.match.caught, chosen.match.others) == (6, 0)
    assert response.context["effect"].after.sessions == 12
