"""The pages of rules and robots, and the confirmation that they share."""

import html
import re
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from profiling.core.rules import Rules, exactly
from profiling.queries.uploads import site_rules
from tests.support import intake
from tests.support.forms import hidden
from tests.support.intake_sites import ingest, set_rules
from tests.support.logs import BROWSER, line, lines
from tests.support.uploads import CRAWLER, page_views

PASTED = "$msec $remote_addr $request_uri $http_user_agent"
ODD_LINE = f"1772359200 192.0.2.1 /pots {BROWSER}"
RULES = {"time_zone": "UTC", "timeout_minutes": 30}


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page.text)).split())


@pytest.fixture
def confirm(visit):
    return lambda page: visit("rules-proposal", **hidden(page.text) | {"confirmed": "on"})


def test_a_rule_shows_its_effect_and_is_saved_on_confirmation(site, visit, upload, run_jobs):
    page = visit("rules", **RULES, exclude="page-0\r\n\r\n", merge="/page-* -> /page")
    assert "Page views 3 2" in words(page)
    assert "/page-0 1 0" in words(page)
    assert site_rules(site) == Rules()
    page = visit("rules-proposal", **hidden(page.text))
    assert "being rebuilt" in page.text
    assert "/page-* -&gt; /page" in page.text
    assert page_views(site, run_jobs) == 2


def test_a_site_without_logs_has_nothing_to_confirm(site, visit):
    typed = {"exclude_addresses": "192.0.2.7/24", "exclude_referrers": "https://www.Spam.example/a"}
    assert "The rules are saved." in visit("rules", **RULES, **typed).text
    rules = site_rules(site)
    assert rules.exclude_addresses + rules.exclude_referrers == ("192.0.2.0/24", "spam.example")


def test_a_full_url_works_on_a_log_that_names_no_host(site, visit, upload, confirm, run_jobs):
    confirm(visit("rules", **RULES, exclude="https://shop.example.com/page-1*"))
    assert page_views(site, run_jobs) == 2


def test_a_full_url_spares_other_hosts(site, visit, confirm, run_jobs):
    ingest(site, [intake.line("/admin/", host=host) for host in ("a.example", "www.b.example")])
    confirm(visit("rules", **RULES, exclude="https://www.b.example/admin/*"))
    assert page_views(site, run_jobs) == 1


def test_removing_most_sessions_needs_a_tick(site, visit, upload, confirm):
    page = visit("rules", **RULES, exclude="/*")
    assert "This leaves 0 of" in words(page)
    visit("rules-proposal", **hidden(page.text))
    assert site_rules(site).exclude == ()
    confirm(page)
    assert site_rules(site).exclude == ("/*",)


def test_a_rule_that_fits_nothing_says_so(visit, upload):
    assert "changes none of these figures" in visit("rules", **RULES, exclude="/nowhere").text


def test_saving_twice_or_saving_no_change_claims_no_save(visit, upload, confirm):
    page, other_tab = (visit("rules", **RULES, exclude="/page-0") for _ in range(2))
    confirm(page)
    for again in (confirm(other_tab), visit("rules", **RULES, exclude="/page-0")):
        assert "already say that" in again.text
        assert "are saved" not in again.text


def test_keep_editing_brings_the_edits_back(site, visit, upload):
    page = visit("rules", **RULES, exclude="/page-0", log_format=PASTED)
    form = visit("rules", **hidden(page.text)).context["form"]
    assert (form["exclude"].value(), form["log_format"].value()) == ("/page-0", PASTED)
    assert site_rules(site) == Rules()


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"merge": "/a /b"}, "as a pattern"),
        ({"exclude": "/a\0"}, "Null characters"),
        ({"log_format": "%h %t"}, "has no URL"),
        ({"hosts": "\n".join(map(str, range(201)))}, "at most 200 entries"),
        ({"exclude_addresses": "office"}, "is no address"),
        ({"people_agents": "App", "robot_agents": "App"}, "cannot be both"),
        ({"base": "forged"}, "out of date"),
    ],
)
def test_a_wrong_rule_says_why_and_saves_nothing(site, visit, wrong, cause):
    assert cause in visit("rules", **RULES | wrong | {"timeout_minutes": 5}).text
    assert site_rules(site).timeout_minutes == 30


def test_entries_that_an_earlier_release_stored_stay_and_get_advice(site, visit):
    set_rules(site, exclude=("help/*", "^/a$"), people_agents=("*",))
    page = visit("rules")
    assert "Write “/help/*”" in page.text
    assert "makes every robot a person" in page.text
    visit("rules", **RULES, exclude="help/*\n^/a$\n/b")
    assert site_rules(site).exclude == ("help/*", "^/a$", "/b")


def test_a_page_that_was_open_keeps_the_changes_made_since(site, visit):
    set_rules(site, people_agents=("Undone", "Kept"))
    opened = hidden(visit("rules").text)
    set_rules(site, people_agents=("Kept", "Since"), timeout_minutes=20, log_formats=(PASTED,))
    visit("rules", **opened, **RULES, people_agents="Undone\nKept\nMine", exclude="/a")
    assert site_rules(site) == Rules(
        timeout_minutes=20,
        log_formats=(PASTED,),
        exclude=("/a",),
        people_agents=("Kept", "Mine", "Since"),
    )


def test_a_confirmation_that_was_open_is_shown_again(site, visit, upload, confirm):
    page = visit("rules", **RULES, exclude="/page-0")
    set_rules(site, exclude=("/page-1",))
    page = confirm(page)
    assert "changed meanwhile" in page.text
    assert site_rules(site).exclude == ("/page-1",)
    confirm(page)
    assert site_rules(site).exclude == ("/page-0", "/page-1")


@pytest.mark.parametrize(("old", "due"), [(0, "3 lines"), (60, "2 lines")])
def test_retention_says_what_goes_and_waits_for_a_tick(site, visit, run_jobs, confirm, old, due):
    ages = (timedelta(days=days) for days in (100, 40, 40, 1))
    times = [(timezone.now() - age - intake.START).total_seconds() for age in ages]
    ingest(site, [intake.line(at=time) for time in times])
    set_rules(site, retention_days=old)
    page = visit("rules", **RULES, retention_days=3)
    assert f"{due} in 1 upload" in words(page)
    assert "Newer lines (1 now)" in words(page)
    assert "cannot reach expired lines" in page.text
    visit("rules-proposal", **hidden(page.text))
    assert site_rules(site).retention_days == old
    confirm(page)
    assert site_rules(site).retention_days == 3


def test_a_longer_retention_is_saved_at_once_unless_it_was_turned_off_since(site, visit, upload):
    set_rules(site, retention_days=10)
    opened = hidden(visit("rules").text)
    assert "are saved" in visit("rules", **opened, **RULES, retention_days=20).text
    set_rules(site, retention_days=0)
    assert "What is erased" in visit("rules", **opened, **RULES, retention_days=30).text
    assert site_rules(site).retention_days == 0


def test_a_pasted_format_is_previewed_without_being_saved(site, visit):
    assert "No line of the sample" in visit("format-preview", **RULES, sample=ODD_LINE).text
    page = visit("format-preview", time_zone="Europe/Paris", log_format=PASTED, sample=ODD_LINE)
    assert "1 Mar 2026, 11:00:00" in page.text
    assert site_rules(site).log_formats == ()


def test_formats_are_added_and_removed_one_by_one(site, visit, confirm, run_jobs):
    visit("upload-add", files=SimpleUploadedFile("a.log", lines(3) + f"{ODD_LINE}\n".encode()))
    assert page_views(site, run_jobs) == 3
    assert ODD_LINE in visit("rules").text
    confirm(visit("rules", **RULES, log_format=PASTED))
    assert page_views(site, run_jobs) == 4
    page = confirm(visit("rules", **RULES, log_format="$request_uri|$remote_addr|$msec"))
    assert page_views(site, run_jobs) == 4
    confirm(visit("rules", **RULES, remove_formats=next(iter(page.context["form"].formats))))
    assert page_views(site, run_jobs) == 3


@pytest.mark.parametrize(
    ("name", "given", "entry"),
    [
        ("exclude", "/page-0", "/page-0"),
        ("exclude_addresses", "2001:DB8:0::1", "2001:db8::1"),
        ("exclude_referrers", "www.spam.example", "spam.example"),
        ("robot_agents", "App/*", '"App/*"'),
    ],
)
def test_a_link_proposes_an_addition(site, visit, upload, confirm, name, given, entry):
    back = f"/sites/{site.slug}/uploads/"
    page = visit("rules-proposal", query=f"?{name}={given}&next={back}")
    assert site_rules(site) == Rules()
    assert confirm(page).redirect_chain == [(back, 302)]
    assert site_rules(site) == Rules(**{name: (entry,)})


def test_a_link_saves_nothing_and_leads_nowhere_else(site, visit):
    page = visit("rules-proposal", query="?exclude=/a&next=//elsewhere.example/")
    assert page.context["back"] == f"/sites/{site.slug}/rules/"
    visit("rules-proposal", query="?exclude_addresses=office")
    assert "is no address" in visit("rules").text
    assert site_rules(site) == Rules()


def test_robots_and_people_are_listed_apart(visit, upload):
    robots, people = visit("robots").text, visit("robots", query="?agents=people").text
    assert ("Googlebot" in robots, "Firefox" in robots) == (True, False)
    assert ("Googlebot" in people, "Firefox" in people) == (False, True)


@pytest.mark.parametrize(
    ("agent", "verdict", "views"), [(CRAWLER, "person", 4), (BROWSER, "robot", 0)]
)
def test_an_owner_overrules_a_verdict_and_undoes_it(
    site, visit, upload, confirm, run_jobs, agent, verdict, views
):
    page = visit("robot-overrule", agent=agent, verdict=verdict)
    assert f"Page views 3 {views}" in words(page)
    assert "Undo" in confirm(page).text
    assert page_views(site, run_jobs) == views
    confirm(visit("robot-overrule", agent=exactly(agent), verdict="judge"))
    assert page_views(site, run_jobs) == 3


def test_the_agent_shown_as_a_star_is_only_itself(site, visit, upload, confirm, run_jobs):
    log = line("/", 20, "192.0.2.20", "203.0.113.9")
    visit("upload-add", files=SimpleUploadedFile("b.log", log))
    assert page_views(site, run_jobs) == 3
    confirm(visit("robot-overrule", agent="*", verdict="person"))
    assert page_views(site, run_jobs) == 4


def test_mark_as_robot_beats_a_broader_always_people(site, visit, upload, confirm, run_jobs):
    set_rules(site, people_agents=("Mozilla/*",))
    confirm(visit("robot-overrule", agent=CRAWLER, verdict="robot"))
    assert page_views(site, run_jobs) == 3


def test_a_reason_can_be_turned_off_and_on(site, visit, upload, confirm):
    assert "Turn on" in confirm(visit("robot-reason", reason="named")).text
    assert site_rules(site).ignored_reasons == ("named",)
    confirm(visit("robot-reason", reason="named", used="on"))
    assert site_rules(site).ignored_reasons == ()
