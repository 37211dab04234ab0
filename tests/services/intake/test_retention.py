import re
from datetime import timedelta
from importlib import import_module
from itertools import chain
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from profiling.core.errors import InputError
from profiling.core.hunc.mining import mine
from profiling.core.sessions import days, shelf
from profiling.core.zstd import zstd
from profiling.models.intake import ChunkLines, ChunkText, Day
from profiling.queries.runs import current_run, load_tree
from profiling.queries.sessions import gone_urls, load_sessions
from profiling.services import jobs
from profiling.services.housekeeping import tidy
from profiling.services.intake import retention, uploads
from profiling.services.runs.annotating import annotate
from profiling.services.sites import site_named
from profiling.tasks import handler_for
from tests.support.intake import DAY, GOOGLEBOT, START, crowd, line, stream, visit
from tests.support.intake_sites import (
    BUILDING,
    adds_up,
    everything,
    ingest,
    set_rules,
    stored_visits,
)

LINES = [
    *crowd(
        target=lambda n: f"/plant?ix=f%C3%A9+{n % 30}&ip=198.18.9.9&token=hush&a_rather_long_name=1"
    ),
    *visit("/100%2525", "/what%3F", who=2),
    line("/scraped", who=3),
    line("/probing/from/198.18.9.9", status=404, who=5, agent=GOOGLEBOT),
    line("/whois/198.18.9.9", status=404, who=2, referrer="http://198.18.9.9/a?token=hush"),
    line(agent=f"{GOOGLEBOT} for 198.18.9.9", who=4, host="198.18.9.9"),
    line("/a", who=2, status=404, referrer="http://198.18.9.9.example.org/"),
    "198.18.9.9 sent something unreadable\n",
]
ZSTANDARD_FRAME = b"\x28\xb5\x2f\xfd"
NOW = int((timezone.now() - START).total_seconds())


def all_text():
    """Everything in the database, with every compressed byte unpacked."""
    models = apps.get_app_config("profiling").get_models()
    blobs = [row.data for model in (ChunkText, ChunkLines) for row in model.objects.all()]
    return str([list(model.objects.values()) for model in models]) + unpacked(blobs) + days_text()


def days_text():
    blobs = Day.objects.values_list("parameters", "agents", "statuses", "views")
    return unpacked(chain.from_iterable(blobs))


def unpacked(blobs):
    """Byte for byte, as an Arrow buffer can hold text that no row refers to."""
    frames = (
        blob[found.start() :]
        for blob in map(bytes, blobs)
        for found in re.finditer(re.escape(ZSTANDARD_FRAME), blob)
    )
    return b"".join(zstd.ZstdDecompressor().decompress(each) for each in frames).decode(
        errors="ignore"
    )


def expire(site, run_jobs):
    site.uploads.update(created_at=timezone.now() - timedelta(days=2))
    set_rules(site, retention_days=1)
    run_jobs(*BUILDING)


@pytest.fixture
def frozen(site, run_jobs):
    upload = ingest(site, LINES)
    site.uploads.update(name="198.18.9.9.log", notes=["198.18.9.9.log: It is cut off."])
    upload.chunks.update(file_name="198.18.9.9.log")
    upload.before = everything(site)
    expire(site, run_jobs)
    upload.refresh_from_db()
    return upload


def test_days_and_sessions_never_hold_an_address_or_a_secret(site, run_jobs):
    ingest(site, LINES)
    derived = days_text() + str(list(site.sessions.values()))
    assert "/plant?ix=fé 1" in derived
    assert "198.18." not in derived
    assert "hush" not in derived
    assert "198.18." in all_text()


def test_retention_removes_every_address_and_keeps_the_page_views(site, frozen):
    assert frozen.expired_at
    assert frozen.receipt.examples == []
    assert "198.18." not in all_text()
    assert "hush" not in all_text()
    assert everything(site) == frozen.before


@pytest.mark.parametrize("is_rebuild_cancelled", [False, True])
def test_retention_removes_addresses_from_the_names_of_pages(site, run_jobs, is_rebuild_cancelled):
    pages = ["/wiki/User:198.18.9.9", "/wiki/User:2001:db8::9", "/to?ip=198.18.9.9", "/2.4.1.12/"]
    set_rules(site, keep_parameters=("*",))
    ingest(site, visit(*pages, "/to?198.18.9.9=1", "/again/198%252E18%252E9%252E9"))
    assert stored_visits(site)[0][:4] == pages
    if is_rebuild_cancelled:
        set_rules(site, retention_days=2)
        jobs.cancel(site.jobs.get(kind="rebuild"))
    expire(site, run_jobs)
    masked = ["/wiki/User:[address]"] * 2 + ["/to?ip=[address]", "/2.4.1.12/", "/to?[address]=1"]
    assert stored_visits(site) == [[*masked, "/again/[address]"]]
    assert not re.search(r"198(\.|%25|%2E)|db8", all_text())
    assert gone_urls(site) == set(stored_visits(site)[0]) - {"/2.4.1.12/"}


def test_a_run_from_before_retention_loses_its_addresses_and_keeps_its_labels(site, run_jobs):
    others = [each for n in range(100) for each in visit("/a", "/b", at=n, who=n)]
    ingest(site, others + crowd(100, target=lambda n: "/whois/198.18.9.9"))
    run_jobs("auto_run")
    profile = current_run(site).profiles.get(urls__has_key="/about")
    annotate(profile, "Lookers", "")
    assert "198.18.9" in str(profile.urls)
    expire(site, run_jobs)
    assert not re.search(r"198\W18", all_text())
    profile.refresh_from_db()
    assert (profile.label, set(profile.urls)) == ("Lookers", {"/whois/[address]", "/about"})
    assert load_tree(profile.run).assign(load_sessions(site)).profiles.all()


def test_a_run_loses_its_addresses_though_its_uploads_are_gone(site, run_jobs):
    others = [each for n in range(100) for each in visit("/a", "/b", at=n, who=n)]
    upload = ingest(site, others + crowd(100, target=lambda n: "/whois/198.18.9.9"))
    run_jobs("auto_run")
    uploads.delete_upload(upload)
    run_jobs(*BUILDING)
    assert "198.18.9" in all_text()
    expire(site, run_jobs)
    assert not re.search(r"198\W18", all_text())


def test_a_run_that_was_being_mined_when_retention_came_holds_no_address(
    site, run_jobs, monkeypatch
):
    def mine_slowly(*arguments):
        expire(site, lambda *kinds: None)
        for job in site.jobs.filter(kind__in=BUILDING, state="waiting").order_by("pk"):
            assert jobs.run_here(job, handler_for(job.kind)).state == "done"
        return mine(*arguments)

    others = [each for n in range(100) for each in visit("/a", "/b", at=n, who=n)]
    ingest(site, others + crowd(100, target=lambda n: "/whois/198.18.9.9"))
    monkeypatch.setattr("profiling.services.runs.mining.mine", mine_slowly)
    site.jobs.update(due_at=timezone.now() - timedelta(days=1))
    jobs.run_here(site.jobs.get(kind="auto_run"), handler_for("auto_run"))
    assert current_run(site).profiles.filter(urls__has_key="/whois/[address]").exists()
    assert not re.search(r"198\W18", all_text())


@pytest.mark.parametrize("is_rebuild_cancelled", [False, True])
def test_a_verdict_on_a_page_with_an_address_holds_and_its_notice_is_masked(
    site, run_jobs, is_rebuild_cancelled
):
    ingest(site, visit("/", at=-DAY))
    ingest(site, crowd(target=lambda n: f"/whois/198.18.9.9?ix={n % 30}"))
    assert "198.18.9.9" in site.notices.get().text
    if is_rebuild_cancelled:
        set_rules(site, retention_days=2)
        jobs.cancel(site.jobs.get(kind="rebuild"))
    expire(site, run_jobs)
    assert stored_visits(site)[1] == ["/whois/[address]?ix=0", "/about"]
    assert "the pages of /whois/[address]." in site.notices.get().text
    assert "198.18." not in all_text()


def test_an_upgrade_masks_the_pages_that_were_frozen_with_their_addresses(
    site, run_jobs, monkeypatch
):
    ingest(site, [*visit("/whois/198.18.9.9", "/v/1.2.3.4", "/100%2525"), *LINES])
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr("profiling.core.sessions.pages.mask_urls", lambda urls: urls)
        expire(site, run_jobs)
    before = stored_visits(site)
    assert ["/whois/198.18.9.9", "/v/1.2.3.4", "/100%25"] in before
    for step in import_module("profiling.migrations.0004_hide_addresses").Migration.operations:
        step.code(apps, None)
    run_jobs(*BUILDING)
    assert "198.18." not in all_text()
    masked = [[url.replace("198.18.9.9", "[address]") for url in urls] for urls in before]
    assert sorted(stored_visits(site)) == sorted(masked)


def test_uploads_that_span_several_windows_are_frozen_as_they_were_counted(
    site, run_jobs, monkeypatch
):
    monkeypatch.setattr(days, "WINDOW_REQUESTS", 1)
    monkeypatch.setattr(shelf, "MEMORY_BYTES", 0)
    lines = [
        line(f"/{n}", at=n * DAY // 2, status=[200, 404, 200][n % 3], who=n) for n in range(-9, 0)
    ]
    for some in (lines[:6], lines[3:], lines[::2]):
        ingest(site, some)
    before = everything(site)
    expire(site, run_jobs)
    assert not ChunkText.objects.exists()
    set_rules(site, exclude=("*",))
    run_jobs(*BUILDING)
    assert everything(site) == before


def test_no_rebuild_loses_frozen_page_views(site, frozen, run_jobs):
    set_rules(site, exclude=("*",), robot_agents=("*",), ignored_reasons=("no_assets",))
    run_jobs(*BUILDING)
    assert everything(site)["rows"] == frozen.before["rows"]
    assert stored_visits(site) == frozen.before["visits"]
    assert adds_up(frozen)
    assert "198.18." not in all_text()


def test_frozen_lines_are_not_counted_again_and_outlast_the_copys_deletion(site, frozen, run_jobs):
    again = ingest(site, LINES)
    assert again.counts == {"seen_before": len(LINES) - 1}
    uploads.delete_upload(again)
    run_jobs(*BUILDING)
    assert everything(site) == frozen.before


def test_new_lines_of_a_frozen_day_still_count(site, frozen):
    ingest(site, [line("/later", at=90, who=2)])
    assert ["/100%25", "/what?", "/later"] in stored_visits(site)


def test_a_frozen_upload_cannot_be_deleted(frozen):
    with pytest.raises(InputError, match="frozen"):
        uploads.delete_upload(frozen)


def test_only_what_is_old_expires_and_only_if_the_site_asks(site, run_jobs):
    old, recent = ingest(site, [line(at=NOW - 40 * DAY)]), ingest(site, [line(at=NOW)])
    retention.queue_expiries()
    assert not site.jobs.filter(kind="expire").exists()
    set_rules(site, retention_days=30)
    site.jobs.all().delete()
    retention.queue_expiries()
    run_jobs(*BUILDING)
    assert list(site.uploads.filter(expired_at=None)) == [recent]
    assert not ChunkText.objects.filter(chunk__upload=old).exists()


def test_an_upload_that_was_never_counted_is_removed(site, run_jobs):
    jobs.cancel(uploads.receive(site, "access.log", stream(LINES)).job)
    site.uploads.update(created_at=timezone.now() - timedelta(days=31))
    set_rules(site, retention_days=30)
    run_jobs(*BUILDING)
    assert not site.uploads.exists()


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL's files are its own affair")
def test_what_later_jobs_delete_leaves_the_disk_in_the_hourly_round(transactional_db):
    def files():
        database = Path(connection.settings_dict["NAME"])
        return b"".join(each.read_bytes() for each in database.parent.glob(f"{database.name}*"))

    notice = site_named("example.com").notices.create(text="/whois/198.18.9.9")
    notice.delete()
    assert b"198.18.9.9" in files()
    tidy()
    assert b"198.18.9.9" not in files()
