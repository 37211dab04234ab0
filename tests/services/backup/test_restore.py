import hashlib
import stat
from contextlib import closing

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db import connection, connections

from profiling.core.errors import InputError
from profiling.models.jobs import Job
from profiling.models.sites import Site
from profiling.queries.titles import site_titles, viewed_pages
from profiling.services import jobs
from profiling.services.backup import save
from profiling.services.backup.file import read_records, write_records
from profiling.services.backup.restore import restore_backup
from profiling.services.backup.save import save_backup
from profiling.services.jobs.claims import claim
from profiling.services.sites import site_named
from profiling.services.titles.uploading import upload_titles
from tests.support.installation import Installation

pytestmark = pytest.mark.django_db(transaction=True)
PORTABLE = {
    *("AutoField", "BigAutoField", "ForeignKey", "OneToOneField", "BooleanField", "FloatField"),
    *("IntegerField", "BigIntegerField", "SmallIntegerField", "PositiveIntegerField"),
    *("PositiveBigIntegerField", "PositiveSmallIntegerField", "BinaryField", "JSONField"),
    *("CharField", "SlugField", "TextField", "DateField", "DateTimeField"),
}
MODELS = [User, *apps.get_app_config("profiling").get_models()]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "webmine.backup"


def everything():
    return {model: list(model.objects.order_by("pk").values()) for model in MODELS}


def empty_the_database():
    call_command("flush", interactive=False)


def edit(file, change):
    with file.open("rb") as opened:
        records = list(read_records(opened))
    change(records)
    write_records(file, records)


def test_every_field_has_a_type_that_both_databases_read_alike():
    used = {field.get_internal_type() for m in MODELS for field in m._meta.concrete_fields}
    assert used <= PORTABLE


def test_every_row_comes_back_the_same(sample, file):
    before = everything()
    save_backup(file)
    empty_the_database()
    restore_backup(file)
    assert everything() == before
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


def test_titles_and_fetched_pages_come_back(sample, file):
    page = viewed_pages(sample)["url"][0]
    upload_titles(sample, "titles.csv", f"{page},Tea".encode())
    sample.fetched_pages.create(url=page, fetched_at=sample.created_at, outcome="read", links=["/"])
    before = everything()
    save_backup(file)
    empty_the_database()
    restore_backup(file)
    assert everything() == before
    assert site_titles(sample) == {page: "Tea"}


def test_the_commands_move_everything_to_a_new_sqlite_and_back(sample, file, tmp_path):
    before, elsewhere = everything(), Installation(tmp_path / "elsewhere")
    save_backup(file)
    assert "Restored 2 sites and 4 accounts" in elsewhere.run("restore", file).stdout
    assert "Saved 2 sites and 4 accounts" in elsewhere.run("backup", file).stdout
    empty_the_database()
    restore_backup(file)
    assert everything() == before


@pytest.mark.parametrize("microsecond", [0, 120_000, 1])
def test_a_time_is_spelled_as_django_spells_it(site, file, microsecond):
    """SQLite compares times as text, so their spelling matters."""
    moment = site.created_at.replace(microsecond=microsecond)
    Site.objects.update(created_at=moment)
    save_backup(file)
    with file.open("rb") as opened:
        assert f"'{moment.replace(tzinfo=None)}'" in str(list(read_records(opened)))


def test_no_id_is_used_twice(site, file):
    deleted = site_named("deleted").pk
    Site.objects.filter(pk=deleted).delete()
    save_backup(file)
    empty_the_database()
    restore_backup(file)
    assert site_named("new").pk == deleted + 1


def test_a_running_job_comes_back_waiting(site, file):
    claim(jobs.enqueue(Job.Kind.TRACK, site, wake_worker=False).pk)
    save_backup(file)
    empty_the_database()
    restore_backup(file)
    assert Job.objects.get().state == "waiting"


def test_writers_go_on_during_a_backup_and_are_not_in_it(sample, file, monkeypatch):
    before, batches = everything(), save._batches

    def write_meanwhile(table):
        with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
            cursor.execute("UPDATE profiling_day SET sessions = sessions + 1")
        return batches(table)

    monkeypatch.setattr(save, "_batches", write_meanwhile)
    save_backup(file)
    assert everything() != before
    empty_the_database()
    restore_backup(file)
    assert everything() == before


def test_large_values_are_read_a_few_at_a_time(site, file, monkeypatch):
    monkeypatch.setattr(save, "BATCH_BYTES", 2500)
    for _ in range(9):
        site.notices.create(text="x" * 1000)
    save_backup(file)
    with file.open("rb") as opened:
        batches = [len(batch) for batch in read_records(opened) if "x" * 1000 in str(batch)]
    assert batches == [2, 2, 2, 2, 1]


def test_any_changed_byte_or_cut_is_refused(site, file):
    save_backup(file)
    whole = file.read_bytes()
    empty_the_database()
    places = [*range(20), *range(20, len(whole), 97), len(whole) - 1]
    flipped = [whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :] for at in places]
    for damaged in [*flipped, *(whole[:at] for at in places), whole + b"\n"]:
        file.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            restore_backup(file)
    assert not Site.objects.exists()


def test_a_database_in_use_is_left_alone(site, file):
    save_backup(file)
    site.notices.create(text="Newer than the backup")
    with pytest.raises(InputError, match="in use"):
        restore_backup(file)
    assert site.notices.exists()


def test_a_restore_that_fails_at_its_end_leaves_nothing(site, owner, file):
    def lose_the_site(records):
        records[:] = [batch for batch in records if site.visitor_key not in str(batch)]

    save_backup(file)
    good = file.read_bytes()
    edit(file, lose_the_site)
    empty_the_database()
    with pytest.raises(InputError, match="refuses a row"):
        restore_backup(file)
    assert not any(everything().values())
    file.write_bytes(good)
    restore_backup(file)
    assert Site.objects.get() == site


def test_a_backup_of_an_earlier_schema_is_brought_up_to_date(site, owner, file):
    call_command("migrate", "sessions", "zero", verbosity=0)
    try:
        save_backup(file)
    finally:
        call_command("migrate", verbosity=0)
    before = everything()
    empty_the_database()
    restore_backup(file)
    assert everything() == before
    assert "django_session" in connection.introspection.table_names()


def test_a_backup_from_a_newer_release_is_refused(site, file):
    save_backup(file)
    edit(file, lambda records: records[0].update(migrations=[("profiling", "9999_later")]))
    with pytest.raises(InputError, match=r"newer WebMine .*9999_later"):
        restore_backup(file)
    first = b"WebMine backup 2\n"
    file.write_bytes(first + hashlib.sha256(first).digest())
    with pytest.raises(InputError, match="newer WebMine"):
        restore_backup(file)


def test_a_failed_backup_leaves_the_earlier_one_and_no_draft(site, file, monkeypatch):
    save_backup(file)
    earlier = file.read_bytes()
    monkeypatch.setattr(save, "_batches", lambda table: [[object()]])
    with pytest.raises(TypeError):
        save_backup(file)
    assert [path.read_bytes() for path in file.parent.iterdir()] == [earlier]


def test_only_a_backup_is_replaced_and_not_by_an_empty_one(site, file):
    file.write_text("An access log")
    with pytest.raises(InputError, match="not a backup"):
        save_backup(file)
    file.unlink()
    save_backup(file)
    empty_the_database()
    with pytest.raises(InputError, match="is empty"):
        save_backup(file)


def test_a_mistyped_data_folder_gives_no_backup(file, tmp_path):
    done = Installation(tmp_path / "mistyped").run("backup", file, check=False)
    assert (done.returncode, file.exists()) == (1, False)
    assert "mistyped/home/webmine.sqlite3 is empty" in done.stderr
