from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from profiling.core.errors import InputError
from profiling.services.accounts import members
from profiling.services.accounts.tokens import issue_token
from tests.support.forms import announced

ACCOUNT = {"username": "new", "password1": "a long password", "password2": "a long password"}


def browser_of(user):
    browser = Client()
    browser.force_login(user)
    return browser


def invite(site, inviter, role="viewer"):
    asked = {"invitee": "A colleague", "role": role}
    answer = browser_of(inviter).post(reverse("members", args=[site.slug]), asked, follow=True)
    return urlsplit(answer.context["secret"]).path


def change(site, actor, view, user, **fields):
    address = reverse(view, args=[site.slug, site.memberships.get(user=user).pk])
    return browser_of(actor).post(address, fields, follow=True)


def roles(site):
    return dict(site.memberships.values_list("user__username", "role"))


def test_a_link_makes_one_account_and_signs_it_in(client, site, owner):
    link = invite(site, owner)
    assert "Join example.com" in client.get(link).text
    assert client.post(link, ACCOUNT, follow=True).context["site"] == site
    assert roles(site)["new"] == "viewer"
    assert not User.objects.get(username="new").is_superuser
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert not User.objects.filter(username="second").exists()


def test_an_existing_account_joins_in_the_role_that_was_offered(site, owner, stranger):
    browser_of(stranger).post(invite(site, owner, "owner"))
    assert roles(site)["stranger"] == "owner"


def test_a_viewers_link_does_not_demote_an_owner(site, owner):
    browser_of(owner).post(invite(site, owner))
    assert roles(site) == {"owner": "owner"}


@pytest.mark.parametrize(
    "fault", [{"username": "OWNER"}, {"password1": "1234", "password2": "1234"}, {"password2": ""}]
)
def test_a_refused_account_does_not_use_the_link_up(client, site, owner, fault):
    link = invite(site, owner)
    assert client.post(link, ACCOUNT | fault).context["form"].errors
    assert client.post(link, ACCOUNT).status_code == 302


def test_of_two_who_open_a_link_at_once_only_one_gets_an_account(site, owner):
    invite(site, owner)
    first, second = site.invitations.get(), site.invitations.get()
    members.accept(first, User(username="first"))
    with pytest.raises(InputError):
        members.accept(second, User(username="second"))
    assert not User.objects.filter(username="second").exists()


def test_an_expired_or_withdrawn_link_is_dead(client, site, owner):
    expired = invite(site, owner)
    site.invitations.update(expires_at=timezone.now())
    assert client.post(expired, ACCOUNT).status_code == 404
    withdrawn = invite(site, owner)
    address = reverse("invitation-withdraw", args=[site.slug, site.invitations.get().pk])
    browser_of(owner).post(address)
    assert client.post(withdrawn, ACCOUNT).status_code == 404


def test_a_link_is_neither_stored_nor_shown_again(site, owner):
    code = invite(site, owner).split("/")[2]
    assert code not in str(site.invitations.values().get())
    assert code not in browser_of(owner).get(reverse("members", args=[site.slug])).text


def test_a_link_has_the_public_address(site, owner, settings):
    settings.WEBMINE_URL = "https://webmine.example.com"
    asked = {"invitee": "A colleague", "role": "viewer"}
    page = browser_of(owner).post(reverse("members", args=[site.slug]), asked, follow=True).text
    assert "https://webmine.example.com/join/" in page


@pytest.mark.parametrize("view", ["member-remove", "member-role"])
def test_the_last_owner_stays(site, owner, viewer, view):
    assert "needs an owner" in change(site, owner, view, owner, role="viewer").text
    assert roles(site)["owner"] == "owner"


def test_an_owner_can_hand_the_site_over_and_leave(site, owner, viewer):
    change(site, owner, "member-role", viewer, role="owner")
    assert change(site, owner, "member-remove", owner).status_code == 200
    assert roles(site) == {"viewer": "owner"}


@pytest.mark.parametrize("view", ["member-remove", "member-role"])
def test_a_former_owners_links_and_tokens_stop_working(client, site, owner, viewer, view):
    change(site, owner, "member-role", viewer, role="owner")
    link = invite(site, viewer, "owner")
    for maker in (owner, viewer):
        issue_token(site, maker, maker.username, "write")
    change(site, owner, view, viewer, role="viewer")
    assert client.get(link).status_code == 404
    assert [token.name for token in site.tokens.all()] == ["owner"]


def test_an_administrator_can_remove_the_only_owner_that_they_invited(client, site, admin_user):
    client.post(invite(site, admin_user, "owner"), ACCOUNT)
    change(site, admin_user, "member-remove", User.objects.get(username="new"))
    assert roles(site) == {"admin": "owner"}


@pytest.mark.parametrize(
    ("view", "left"), [("member-remove", {}), ("member-role", {"owner": "viewer"})]
)
def test_an_administrator_takes_over_from_the_last_owner(site, owner, admin_user, view, left):
    change(site, admin_user, view, owner, role="viewer")
    assert roles(site) == {"admin": "owner", **left}


@pytest.mark.parametrize("view", ["member-remove", "member-role"])
def test_an_administrator_is_never_said_to_lose_a_site(site, owner, admin_user, view):
    members.make_owner(site, admin_user)
    page = change(site, owner, view, admin_user, role="viewer")
    assert announced(page) == [
        "admin is an administrator of this WebMine, and so stays an owner of every site."
    ]
    assert roles(site)["admin"] == "owner"
    assert reverse(view, args=[site.slug, admin_user.memberships.get().pk]) not in page.text


def test_an_administrator_who_joined_as_a_viewer_is_listed_as_what_they_are(
    site, owner, admin_user
):
    browser_of(admin_user).post(invite(site, owner))
    export = browser_of(owner).get(reverse("members", args=[site.slug]), {"export": "members"})
    assert "admin,administrator," in export.getvalue().decode()


def test_a_viewer_leaves_and_keeps_their_account(site, owner, viewer):
    browser, leave = browser_of(viewer), reverse("site-leave", args=[site.slug])
    assert leave in browser.get(reverse("uploads", args=[site.slug])).text
    assert "Leave this site" in browser.get(leave).text
    assert announced(browser.post(leave, follow=True)) == ["You have left example.com."]
    assert roles(site) == {"owner": "owner"}


@pytest.mark.parametrize(
    ("name", "why"), [("owner", "needs an owner"), ("admin", "stays an owner")]
)
def test_one_who_cannot_leave_is_told_why(site, owner, admin_user, name, why):
    browser, leave = browser_of(User.objects.get(username=name)), f"/sites/{site.slug}/leave/"
    for page in (browser.get(leave).text, browser.post(leave).text):
        assert why in page
        assert "Leave this site" not in page
    assert roles(site) == {"owner": "owner"}
