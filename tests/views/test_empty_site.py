"""Before the first upload, each page says what to do next."""

import pytest
from django.urls import reverse

from profiling.models.jobs import Job
from profiling.services.jobs import enqueue

STUDY_PAGES = ("recommendations", "profile-recommendations", "try-session", "links", "associations")


@pytest.fixture
def ask(client, site, owner):
    client.force_login(owner)
    return lambda name: client.get(reverse(name, args=[site.slug]))


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("runs", "Upload an"),
        ("run-new", "Upload an"),
        ("run-compare", "takes two runs"),
        ("trends", "Upload a log"),
        ("tracking-evaluation", "No run to compare with"),
        ("recommendation-evaluation", "No sessions to test on"),
        ("robots", "Upload a log"),
    ],
)
def test_a_page_gives_advice(ask, name, advice):
    assert advice in ask(name).text


def test_an_administrator_without_sites_is_offered_to_add_one(admin_client):
    assert f'href="{reverse("site-new")}"' in admin_client.get("/").text


@pytest.mark.parametrize("name", STUDY_PAGES)
def test_a_page_without_results_says_why(ask, site, name):
    assert "No sessions to learn from yet" in ask(name).text
    enqueue(Job.Kind.RECOMMEND, site)
    assert "Learning from your visitors" in ask(name).text
    site.jobs.update(state="failed", error="The disk is full.")
    assert "The disk is full." in ask(name).text


def test_there_is_nothing_to_download_before_an_upload(ask):
    assert ask("recommendations-by-page-csv").status_code == 404
