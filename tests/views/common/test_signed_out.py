from urllib.parse import parse_qs, urlsplit

import pytest
from django.urls import reverse

from profiling.services.accounts.tokens import issue_token
from profiling.views.common.signed_out import NOT_DONE
from tests.support.forms import announced

PAGE = "/sites/example-com/tokens/?tokens-sort=name"


@pytest.fixture
def button(site, owner):
    issue_token(site, owner, "logrotate", "read")
    return reverse("token-revoke", args=[site.slug, site.tokens.get().pk])


def test_a_button_pressed_when_signed_out_says_so_and_leads_back_to_its_page(client, site, button):
    asked = client.post(button, headers={"Referer": f"http://testserver{PAGE}"}, follow=True)
    assert announced(asked) == [NOT_DONE]
    typed = {"username": "owner", "password": "the owner's password"}
    assert client.post("/login/", typed | {"next": asked.context["next"]}).url == PAGE
    assert site.tokens.exists()


@pytest.mark.parametrize("referer", ["", "https://example.net/page", "http://["])
def test_without_a_page_of_ours_it_leads_to_the_sites(client, button, referer):
    answer = client.post(button, headers={"Referer": referer})
    assert parse_qs(urlsplit(answer.url).query) == {"next": ["/"]}


@pytest.mark.parametrize("size", [100, 2 * 2**20])
def test_an_upload_of_any_size_is_told_to_sign_in(client, site, size):
    def send(accept):
        address = reverse("upload-add", args=[site.slug])
        return client.post(address, b"x" * size, "text/plain", True, headers={"Accept": accept})

    assert announced(send("text/html")) == [NOT_DONE]
    answer = send("application/json")
    assert (answer.status_code, answer.json()) == (403, {"detail": NOT_DONE})


def test_opening_a_buttons_address_explains_itself(client, owner, button):
    client.force_login(owner)
    answer = client.get(button)
    assert (answer.status_code, answer["Allow"]) == (405, "POST")
    assert "belongs to a button" in answer.text
