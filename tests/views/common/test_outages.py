import errno

import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from profiling.models.sites import Site


@pytest.fixture
def upload(client, site, owner, monkeypatch):
    """Sends a log as the upload page's script does, to a service that fails."""
    client.force_login(owner)
    client.raise_request_exception = False

    def send(receive):
        monkeypatch.setattr("profiling.views.uploads.uploads.receive", receive)
        file = {"files": ContentFile(b"lines", "access.log")}
        address = reverse("upload-add", args=[site.slug])
        return client.post(address, file, headers={"Accept": "application/json"})

    return send


def test_an_upload_that_finds_the_disk_full_is_told_so(upload):
    def without_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    answer = upload(without_room)
    assert answer.status_code == 507
    assert "disk is full" in answer.json()["detail"]


def test_an_upload_whose_site_is_deleted_under_it_is_told_so(upload):
    def too_late(site, *_):
        Site.objects.all().delete()
        site.refresh_from_db()

    answer = upload(too_late)
    assert answer.status_code == 404
    assert "deleted" in answer.json()["detail"]


def test_a_fault_of_ours_is_still_an_error_and_is_logged(upload, caplog):
    assert upload(lambda *_: 1 / 0).status_code == 500
    assert "ZeroDivisionError" in caplog.text
