from django.core.files.base import ContentFile
from django.urls import reverse

from profiling.core.logs.limits import MAX_UPLOAD_BYTES


def test_only_an_accounts_large_body_is_parsed(client, db):
    answer = client.post(reverse("login"), {"file": ContentFile(bytes(2 * 2**20), "large")})
    assert answer.url == "/login/?next=/"
    assert not answer.wsgi_request.FILES


def test_a_body_over_the_limit_is_refused_unread(client, site, owner):
    client.force_login(owner)
    answer = client.post(reverse("uploads", args=[site.slug]), CONTENT_LENGTH=2 * MAX_UPLOAD_BYTES)
    assert (answer.status_code, answer.text) == (413, "An upload can be at most 4 GB.")
