import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from profiling.core.rules import Rules
from profiling.management.base import DatabaseCommand
from profiling.models.intake import ChunkText
from profiling.models.sites import Site
from profiling.queries.uploads import site_rules
from profiling.services import jobs
from tests.support.intake import MINUTE, visit
from tests.support.intake_sites import ingest, set_rules, stored_visits

PIPED, SPACED = "$request_uri|$remote_addr|$msec", "$msec $remote_addr $request_uri"


@pytest.fixture
def rules(site, run_jobs, monkeypatch):
    """Runs the command on a site that has one visit, and gives what it prints."""
    monkeypatch.setattr(DatabaseCommand, "prepare", lambda self: None)
    ingest(site, visit("/a", "/admin/", "/b", pause=10 * MINUTE))

    def run(*settings, name=site.name, yes=False):
        out = StringIO()
        options = [f"--set={setting}" for setting in settings]
        call_command("rules", name, *options, yes=yes, stdout=out, stderr=StringIO())
        return json.loads(out.getvalue())

    return run


def test_the_rules_are_printed_as_json(rules):
    assert Rules.from_json(rules()) == Rules()


def test_a_change_is_applied_before_the_command_returns(site, rules):
    assert rules("timeout_minutes=15", "exclude=admin/*")["exclude"] == ["/admin/*"]
    assert stored_visits(site) == [["/a"], ["/b"]]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (["exclude=/a", "exclude=*?x=1"], ["/a", "*?x=1"]),
        (['exclude=["/a", "b"]'], ["/a", "/b"]),
        (["exclude="], []),
        (["exclude=[]"], []),
        (["merge=/a* -> /a"], [["/a*", "/a"]]),
        (['merge=[["/a*", "/a"]]'], [["/a*", "/a"]]),
        (["exclude_addresses=[2001:db8::1]"], ["2001:db8::1"]),
    ],
)
def test_a_list_is_replaced(site, rules, settings, expected):
    set_rules(site, exclude=("/old",))
    assert rules(*settings)[settings[0].partition("=")[0]] == expected


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("timeout=5", "timeout_minutes"),
        ("timeout_minutes", "NAME=VALUE"),
        ("timeout_minutes=soon", "whole number"),
        ("timeout_minutes=0", "1 to 360"),
        ("time_zone=Mars", "not a time zone"),
        ('exclude=["/a"', "no JSON array"),
        ("exclude=[[1]]", "no JSON array"),
        ("log_formats=%h", "has no"),
    ],
)
def test_a_wrong_setting_names_the_cause_and_saves_nothing(site, rules, setting, cause):
    with pytest.raises(CommandError, match=cause):
        rules("hosts=a.example", setting)
    assert site_rules(site) == Rules()


def test_it_makes_no_site(rules):
    with pytest.raises(CommandError, match="no site 'typo'"):
        rules("timeout_minutes=5", name="typo")
    assert Site.objects.count() == 1


def test_erasing_needs_yes(site, rules):
    with pytest.raises(CommandError, match=r"4 lines.*--yes"):
        rules("retention_days=3")
    assert (site_rules(site), ChunkText.objects.count()) == (Rules(), 1)
    assert rules("retention_days=3", yes=True)["retention_days"] == 3
    assert not ChunkText.objects.exists()
    assert rules("retention_days=30")["retention_days"] == 30


def test_running_it_again_makes_up_for_a_cancelled_rebuild(site, rules):
    set_rules(site, exclude=("/admin/*",))
    jobs.cancel(site.jobs.get(kind="rebuild"))
    rules("exclude=/admin/*")
    assert stored_visits(site) == [["/a", "/b"]]


def test_ingest_adds_a_format_unless_it_is_wrong(site, rules, tmp_path):
    (log := tmp_path / "odd.log").write_text("1772359200 192.0.2.1 /pots\n")
    set_rules(site, log_formats=(PIPED,))
    with pytest.raises(CommandError, match="has no URL"):
        call_command("ingest", site.name, log, log_format="%h %t")
    call_command("ingest", site.name, log, log_format=SPACED, stdout=StringIO())
    assert rules()["log_formats"] == [PIPED, SPACED]
