import gzip

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from tests.support.uploads import LOG


@pytest.fixture
def visit(client, site, owner):
    """Gets or posts one of the site's pages, as its owner unless the client signs in again."""
    client.force_login(owner)

    def send(name, *arguments, query="", headers=None, **posted):
        url = reverse(name, args=[site.slug, *arguments]) + query
        if posted:
            return client.post(url, posted, follow=True, headers=headers)
        return client.get(url)

    return send


@pytest.fixture
def upload(site, visit, run_jobs):
    visit("upload-add", files=SimpleUploadedFile("access.log.gz", gzip.compress(LOG)))
    run_jobs("ingest")
    return site.uploads.get()
