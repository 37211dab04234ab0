import pytest
from django.urls import reverse

from profiling.views.dashboard import session_tables
from tests.support.dashboard import column, exported, upload
from tests.support.intake import FIREFOX, SITE, line
from tests.support.sessions import outdate, session_of

LANDING = "/z?utm_source=news&utm_campaign=<b>May&gclid=hush"
LINES = [
    line(LANDING, referrer="https://mail.example.org/"),
    line("/site.css", 1, referrer=SITE + LANDING),
    line("/a", 30, referrer=SITE + LANDING),
]
REQUESTS = {"requests-shown": 1}


@pytest.fixture
def page(site, run_jobs):
    upload(site, run_jobs, "".join(LINES).encode())
    return reverse("session", args=[site.slug, *session_of(site, "/z")])


def test_a_viewer_sees_where_a_session_came_from_but_not_who_it_was(client, viewer, page):
    client.force_login(viewer)
    text = client.get(page, REQUESTS).text
    assert all(each in text for each in ("news", "&lt;b&gt;May", "Clicked an ad"))
    assert not any(each in text for each in (FIREFOX, "site.css", "my audience"))
    assert column(exported(client, page, "views"), "Page", "Came from") == [
        ("/z", "mail.example.org"),
        ("/a", "/z"),
    ]
    assert "site.css" not in client.get(page, {"export": "requests", **REQUESTS}).text


def test_an_owner_sees_the_agent_the_basis_and_on_asking_the_requests(client, owner, page):
    client.force_login(owner)
    text = client.get(page).text
    assert FIREFOX in text
    assert "Loaded assets" in text
    assert "exclude/source/?name=mail.example.org" in text
    assert "site.css" not in text
    assert "hush" not in client.get(page, REQUESTS).text
    rows = exported(client, page, "requests", **REQUESTS)
    assert column(rows, "Taken for") == [("Page view",), ("Asset",), ("Page view",)]


def test_the_table_of_requests_is_bounded(client, owner, page, monkeypatch):
    monkeypatch.setattr(session_tables, "MOST_REQUESTS", 2)
    client.force_login(owner)
    assert len(exported(client, page, "requests", **REQUESTS)) == 2


def test_a_session_of_an_earlier_release_is_shown_until_it_is_rebuilt(client, owner, site, page):
    outdate(site)
    client.force_login(owner)
    text = client.get(page, REQUESTS).text
    assert "mail.example.org" in text
    assert "once the stored logs have been read again" in text
    assert "Why a person" not in text
