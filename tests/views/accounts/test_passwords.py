"""A new password ends the other ways in that the old one could have made."""

from io import StringIO

import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.urls import reverse

from profiling.core.errors import InputError
from profiling.models.accounts import Token
from profiling.services.accounts.members import invite
from profiling.services.accounts.passwords import change_password
from profiling.services.accounts.tokens import issue_token
from tests.support.api import caller
from tests.support.forms import announced

OLD, NEW = "the owner's password", "a different long password"
ALL = {"logrotate", "shop", "theirs", "Kim"}


@pytest.fixture
def working(client, site, owner, admin_user):
    """Gives the names of the tokens and the link that still let somebody in."""
    makers = {"logrotate": owner, "shop": owner, "theirs": admin_user}
    secrets = {name: issue_token(site, maker, name, "read") for name, maker in makers.items()}
    for name in makers:
        site.tokens.filter(name=name).update(ending=name[:4])
    link = reverse("join", args=[invite(site, owner, "Kim", "owner")])

    def names():
        answers = {name: caller(secret).get("/api/v1/site") for name, secret in secrets.items()}
        answers["Kim"] = client.get(link)
        return {name for name, answer in answers.items() if answer.status_code == 200}

    return names


def change(client, owner, *kept, old=OLD):
    client.force_login(owner)
    typed = {"old_password": old, "new_password1": NEW, "new_password2": NEW}
    keep = [Token.objects.get(name=name).pk for name in kept]
    return client.post("/password/", typed | {"keep": keep}, follow=True)


def reset(*options):
    out, err = StringIO(), StringIO()
    call_command("resetpassword", "owner", *options, stdout=out, stderr=err)
    return out.getvalue().splitlines(), err.getvalue().splitlines()


def has_old_password():
    return User.objects.get(username="owner").check_password(OLD)


def test_the_page_lists_what_would_end_with_nothing_chosen(client, owner, working):
    client.force_login(owner)
    page = client.get("/password/").text
    assert {name for name in ALL if f"“{name}”" in page or f"For {name}," in page} == ALL - {
        "theirs"
    }
    assert " checked" not in page


def test_a_change_ends_the_accounts_own_tokens_and_invitations(client, owner, working):
    change(client, owner)
    assert working() == {"theirs"}


def test_a_chosen_token_is_kept_and_the_rest_are_named(client, owner, working):
    assert announced(change(client, owner, "logrotate"))[1] == (
        "No longer working: the token “shop” (…shop) of example.com; "
        "the invitation for Kim to example.com."
    )
    assert working() == {"logrotate", "theirs"}


def test_a_refused_change_ends_nothing_and_keeps_the_choice(client, owner, working):
    assert change(client, owner, "shop", old="wrong").text.count(" checked") == 1
    assert working() == ALL


def test_somebody_elses_token_cannot_be_chosen(client, owner, working):
    assert "keep" in change(client, owner, "theirs").context["form"].errors


def test_a_request_that_began_under_the_old_password_makes_no_way_in(site, owner):
    change_password(User.objects.get(pk=owner.pk), NEW)
    with pytest.raises(InputError, match="just been changed"):
        issue_token(site, owner, "late", "write")
    with pytest.raises(InputError, match="just been changed"):
        invite(site, owner, "late", "owner")


def test_the_command_ends_them_all(working):
    reset()
    assert working() == {"theirs"}


@pytest.mark.parametrize("chosen", ["logrotate", "logr"])
def test_the_command_keeps_a_token_by_its_name_or_ending_and_lists_all(working, chosen):
    assert reset("--keep-token", chosen)[1] == [
        "Ended the token “shop” (…shop) of example.com",
        "Ended the invitation for Kim to example.com",
        "Kept the token “logrotate” (…logr) of example.com",
    ]
    assert working() == {"logrotate", "theirs"}


def test_a_dry_run_only_lists(working):
    assert reset("--dry-run", "--keep-token", "shop")[0] == [
        "Would end the token “logrotate” (…logr) of example.com",
        "Would keep the token “shop” (…shop) of example.com",
        "Would end the invitation for Kim to example.com",
    ]
    assert (working(), has_old_password()) == (ALL, True)


@pytest.mark.parametrize(("name", "fault"), [("logrotat", "no token"), ("shop", "more than one")])
def test_an_unclear_token_to_keep_changes_nothing(site, owner, working, name, fault):
    issue_token(site, owner, "shop", "write")
    with pytest.raises(CommandError, match=fault):
        reset("--keep-token", name)
    assert (working(), has_old_password()) == (ALL, True)


def test_djangos_own_command_ends_them_too(working, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "owner", stdout=StringIO(), stderr=StringIO())
    assert (working(), has_old_password()) == ({"theirs"}, False)
