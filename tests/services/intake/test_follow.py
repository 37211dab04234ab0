import gzip
import shutil
from threading import Event

import pytest
from django.db.models import Sum

from profiling.core.errors import InputError
from profiling.services.intake import uploads
from profiling.services.intake.follow import Follower, follow
from tests.support.logs import line, lines

pytestmark = pytest.mark.usefixtures("run_jobs")


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "access.log"
    path.write_bytes(lines(3))
    return path


@pytest.fixture(params=["running", "restarted"])
def stored(request, site, log):
    """Catches up, and gives the lines and page views that the site then has."""
    running = Follower(site, log)

    def catch_up():
        (running if request.param == "running" else Follower(site, log)).catch_up()
        counted = site.uploads.aggregate(lines=Sum("lines"))["lines"]
        return counted, sum(upload.page_views for upload in site.uploads.all())

    assert catch_up() == (3, 3)
    return catch_up


def append(path, content):
    with path.open("ab") as file:
        file.write(content)


def test_a_line_is_stored_once_it_is_whole(site, log, stored):
    append(log, line("/a", 10) + line("/b", 20)[:40])
    assert stored() == (4, 4)
    append(log, line("/b", 20)[40:])
    assert stored() == (5, 5)
    assert site.uploads.count() == 1


def test_an_equal_line_in_a_later_batch_is_a_reload(log, stored):
    append(log, lines(1, first=2))
    assert stored() == (4, 4)


def test_a_renamed_file_is_read_for_as_long_as_the_server_writes_to_it(log, stored):
    append(log, line("/before", 10))
    old = log.rename(log.with_name("access.log.1"))
    assert stored() == (4, 4)
    append(log, line("/new", 20))
    append(old, line("/late", 30))
    assert stored() == (6, 6)


@pytest.mark.parametrize("hole", [b"", b"\0" * 5000], ids=["appending", "at its old offset"])
def test_lines_from_just_before_a_truncation_are_found_in_the_copy(log, stored, hole):
    append(log, line("/before", 10))
    shutil.copy(log, log.with_name("access.log-20260301"))
    log.write_bytes(hole + lines(5, first=20))
    assert stored() == (9, 9)
    append(log, line("/after", 40))
    assert stored() == (10, 10)


def test_files_that_were_rotated_and_compressed_meanwhile_are_read(log, stored):
    log.with_name("access.log.2.gz").write_bytes(gzip.compress(lines(4)))
    log.with_name("access.log.1").write_bytes(lines(2, first=10))
    log.with_name("access.log.other").write_bytes(lines(2, first=50))
    log.write_bytes(line("/new", 20))
    assert stored() == (7, 7)


def test_a_damaged_rotated_file_does_not_hold_up_the_live_one(log, stored, capsys):
    log.with_name("access.log.2.gz").write_bytes(gzip.compress(lines(9, first=50))[:-20])
    append(log, line("/a", 10))
    assert stored() == (4, 4)
    assert "access.log.2.gz cannot be read" in capsys.readouterr().out


def test_a_failure_while_storing_loses_and_doubles_nothing(log, stored, monkeypatch):
    append(log, line("/a", 10))
    with monkeypatch.context() as patch:
        patch.setattr("profiling.models.follow.FollowedFile.save", lambda self: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            stored()
    assert stored() == (4, 4)


def test_junk_waits_for_the_next_request(log, stored):
    append(log, b"logfile turned over\n")
    assert stored() == (3, 3)
    append(log, line("/a", 10))
    assert stored() == (5, 4)


def test_following_goes_on_after_its_upload_is_deleted(site, log, stored, run_jobs):
    uploads.delete_upload(site.uploads.get())
    run_jobs("delete_upload")
    append(log, line("/a", 10))
    assert stored() == (1, 1)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("#Fields: cs-uri-stem c-ip date time", "/{} 192.0.2.1 2026-03-01 10:00:00"),
        ("url,visitor,time,note", "/{},Ann,2026-03-01 10:00:00,-"),
    ],
)
def test_later_batches_are_read_under_the_files_header(site, log, header, row):
    log.write_text(f"{header}\n")
    for page in ("", "a", "b"):
        append(log, f"{row.format(page)}\n".encode() if page else b"")
        Follower(site, log).catch_up()
    assert site.uploads.get().page_views == 2


def test_rows_without_a_date_keep_theirs_from_batch_to_batch_and_past_midnight(site, log):
    log.write_bytes(b"#Date: 2026-03-01 22:10:00\r\n#Fields: c-ip cs-uri-stem time\r\n")
    for clock in ("23:58", "23:59", "00:01", "09:00"):
        append(log, f"192.0.2.1 / {clock}:00\r\n".encode())
        Follower(site, log).catch_up()
    sessions = site.sessions.order_by("start").values_list("day__day", "page_views")
    assert list(sessions) == [(1, 3), (2, 1)]


def test_a_link_that_moves_on_leaves_no_line_behind(site, log):
    link = log.with_name("current")
    link.symlink_to(log)
    follower = Follower(site, link)
    follower.catch_up()
    append(log, line("/last", 10))
    link.unlink()
    link.symlink_to(log.with_name("next"))
    link.write_bytes(line("/first", 20))
    follower.catch_up()
    assert sum(upload.page_views for upload in site.uploads.all()) == 5


def test_it_says_what_it_stored_and_stops_when_told(site, log):
    stop, told = Event(), []
    stop.set()
    follow(site, log, stop, told.append)
    assert told[-1].endswith("3 lines, 3 page views")


def test_an_error_log_is_not_followed(site, log):
    log.write_text("2026/03/01 10:00:00 [error] 71#71: *5 open() failed\n")
    with pytest.raises(InputError, match="error log"):
        Follower(site, log).catch_up()
