import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from profiling.services.accounts.members import invite, make_owner
from profiling.services.accounts.tokens import issue_token
from tests.support.api import caller


def delete_own(client, user, password=None):
    client.force_login(user)
    typed = {"password": password or f"the {user}'s password"}
    return client.post(reverse("own-account-delete"), typed, follow=True).text


def names():
    return set(User.objects.values_list("username", flat=True))


def test_an_administrator_sees_every_account_with_its_roles(admin_client, viewer, stranger):
    page = admin_client.get(reverse("accounts")).text
    assert "Viewer of example.com" in page
    assert "Owner of example.org" in page


def test_a_deleted_owner_is_shut_out_and_the_administrator_gets_the_site(
    admin_client, client, site, owner
):
    client.force_login(owner)
    api = caller(issue_token(site, owner, "logrotate", "write"))
    invitation = reverse("join", args=[invite(site, owner, "a friend", "owner")])
    admin_client.post(reverse("account-delete", args=[owner.pk]))
    assert list(site.memberships.values_list("user__username", "role")) == [("admin", "owner")]
    assert (client.get("/").status_code, api.get("/api/v1/site").status_code) == (302, 401)
    assert client.get(invitation).status_code == 404


def test_an_administrators_own_account_is_not_deleted_without_a_password(admin_client, admin_user):
    assert admin_client.post(reverse("account-delete", args=[admin_user.pk])).status_code == 404


def test_a_viewer_deletes_their_own_account(client, owner, viewer):
    assert "Your account is deleted" in delete_own(client, viewer)
    assert names() == {"owner"}


@pytest.mark.parametrize(
    ("name", "password", "cause"),
    [
        ("viewer", "wrong", "not your password"),
        ("owner", None, "example.com needs an owner"),
        ("admin", "password", "only administrator"),
    ],
)
def test_an_account_stays_if_it_is_needed_or_the_password_is_wrong(
    client, admin_user, owner, viewer, name, password, cause
):
    assert cause in delete_own(client, User.objects.get(username=name), password)
    assert names() == {"admin", "owner", "viewer"}


def test_an_administrator_who_goes_leaves_their_sites_to_another(client, admin_user, site):
    make_owner(site, admin_user)
    User.objects.create_superuser("successor")
    assert "Your account is deleted" in delete_own(client, admin_user, "password")
    assert list(site.memberships.values_list("user__username", "role")) == [("successor", "owner")]
