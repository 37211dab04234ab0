from datetime import timedelta
from io import StringIO

import pytest
from axes.models import AccessAttempt
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client
from django.urls import reverse

PASSWORD = "the owner's password"
NEW = "a different long password"


def sign_in(password=PASSWORD, username="owner", client=None, **environment):
    credentials = {"username": username, "password": password}
    return (client or Client()).post(reverse("login"), credentials, **environment).status_code


def guess_until_blocked(environment=lambda number: {}):
    statuses = [sign_in("wrong", **environment(number)) for number in range(10)]
    assert statuses == [200] * 9 + [429]


def test_a_member_signs_in_sees_only_their_sites_and_signs_out(client, owner, stranger):
    assert sign_in(client=client) == 302
    page = client.get("/").text
    assert "example.com" in page
    assert "example.org" not in page
    client.post(reverse("logout"))
    assert client.get("/").url == "/login/?next=/"


def test_signing_in_never_leads_to_another_host(client, owner):
    credentials = {"username": "owner", "password": PASSWORD, "next": "https://example.net/"}
    assert client.post(reverse("login"), credentials).url == "/"


def test_ten_failures_block_that_address_but_not_the_account(owner):
    guess_until_blocked(lambda number: {"REMOTE_ADDR": "192.0.2.1"})
    assert sign_in(REMOTE_ADDR="192.0.2.1") == 429
    assert sign_in(REMOTE_ADDR="192.0.2.2") == 302


def test_a_block_ends_on_time_however_often_it_is_tried(owner):
    guess_until_blocked()
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=14))
    assert sign_in("wrong") == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=2))
    assert sign_in() == 302


def test_signing_in_to_one_account_earns_no_more_guesses_at_another(owner, viewer):
    assert {sign_in("wrong") for _ in range(9)} == {200}
    assert sign_in("the viewer's password", "viewer") == 302
    assert sign_in("wrong") == 429


def test_without_a_proxy_a_forwarded_address_is_not_believed(owner):
    guess_until_blocked(lambda number: {"HTTP_X_FORWARDED_FOR": f"192.0.2.{number}"})


@pytest.mark.parametrize(
    "forwarded",
    ["198.51.100.{}, 192.0.2.1", "192.0.2.1:500{}", "2001:db8::{}", "[2001:db8::1]:500{}"],
)
def test_behind_a_proxy_the_address_that_it_saw_is_blocked(owner, settings, forwarded):
    settings.WEBMINE_PROXIES = 1
    guess_until_blocked(lambda number: {"HTTP_X_FORWARDED_FOR": forwarded.format(number)})
    assert sign_in(HTTP_X_FORWARDED_FOR="192.0.2.2") == 302


def test_a_failure_stores_no_address_and_nothing_that_was_typed(client, db):
    typed = {"username": "typed-name", "password": "typed-password"}
    client.post("/login/?next=/join/typed-code/", typed, REMOTE_ADDR="192.0.2.1")
    stored = str(AccessAttempt.objects.values().get())
    assert "typed" not in stored
    assert "192.0.2.1" not in stored


def test_changing_a_password_needs_the_old_one_and_signs_other_browsers_out(client, owner):
    other = Client()
    for browser in (client, other):
        sign_in(client=browser)
    new = {"new_password1": NEW, "new_password2": NEW}
    assert client.post("/password/", {"old_password": "wrong", **new}).status_code == 200
    assert client.post("/password/", {"old_password": PASSWORD, **new}).status_code == 302
    assert (client.get("/").status_code, other.get("/").status_code) == (200, 302)
    assert (sign_in(), sign_in(NEW)) == (200, 302)


def test_the_reset_command_gives_a_password_lifts_the_block_and_signs_out(client, owner):
    sign_in(client=client)
    guess_until_blocked()
    said = call_command("resetpassword", "owner", stdout=StringIO())
    assert sign_in(said.split()[-1]) == 302
    assert client.get("/").status_code == 302


def test_the_reset_command_takes_a_password_but_not_a_weak_one(owner, monkeypatch):
    monkeypatch.setattr("sys.stdin", StringIO(f"short\n{NEW}\r\n"))
    with pytest.raises(CommandError, match="too short"):
        call_command("resetpassword", "owner", "--stdin")
    call_command("resetpassword", "owner", "--stdin", stdout=StringIO())
    assert sign_in(NEW) == 302


def test_the_reset_command_lists_the_accounts_for_a_wrong_name(owner):
    with pytest.raises(CommandError, match=r"No account is named 'Owner'\. There are: owner"):
        call_command("resetpassword", "Owner")
