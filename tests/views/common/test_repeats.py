"""A form that arrives twice. tests/site/test_races.py sends them at the same moment."""

from datetime import timedelta
from urllib.parse import unquote

import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import OperationalError
from django.urls import reverse
from django.utils import timezone

from profiling.models.accounts import Submission
from profiling.models.sites import Site
from profiling.services.accounts import submissions
from profiling.services.accounts.members import invite
from profiling.services.accounts.tokens import issue_token
from profiling.services.housekeeping import tidy
from profiling.views.common import repeats
from tests.support.api import caller
from tests.support.forms import SECRET, announced, browser_of, filled_in, send_twice
from tests.support.logs import lines

TOKENS, MEMBERS = "/sites/example-com/tokens/", "/sites/example-com/members/"
TOKEN = {"name": "logrotate", "scope": "read"}
NEW = "a different long password"


@pytest.fixture(params=[True, False], ids=["first answer read", "first answer dropped"])
def twice(request):
    def send(browser, address, page=None, **values):
        form = filled_in(browser, page or address, **values)
        return send_twice(browser, address, form, reads_first=request.param)

    return send


def test_one_token_is_made_and_its_secret_is_shown(twice, site, owner):
    secret = SECRET.search(twice(browser_of(owner), TOKENS, **TOKEN).text)[1]
    assert site.tokens.count() == 1
    assert caller(secret).get("/api/v1/site").status_code == 200


def test_one_link_is_made_and_shown(twice, client, site, owner):
    page = twice(browser_of(owner), MEMBERS, invitee="Kim", role="viewer")
    assert site.invitations.count() == 1
    assert "Join example.com" in client.get(SECRET.search(page.text)[1]).text


def test_joining_succeeds_and_signs_in(twice, site, owner):
    link = reverse("join", args=[invite(site, owner, "Kim", "viewer")])
    page = twice(browser_of(), link, username="kim", password1=NEW, password2=NEW)
    assert announced(page) == ["You have joined example.com."]
    assert page.context["user"].username == "kim"


def test_signing_in_succeeds(twice, owner):
    page = twice(browser_of(), "/login/", username="owner", password="the owner's password")
    assert (page.request["PATH_INFO"], page.context["user"]) == ("/", owner)


def test_changing_a_password_succeeds_and_keeps_the_browser_signed_in(twice, owner):
    typed = {"old_password": "the owner's password", "new_password1": NEW, "new_password2": NEW}
    page = twice(browser_of(owner), "/password/", **typed)
    assert announced(page) == ["Your password is changed, and your other browsers are signed out."]
    assert page.context["user"] == owner


def test_adding_a_site_succeeds(twice, admin_user):
    page = twice(browser_of(admin_user), "/new-site/", name="Shop", time_zone="UTC")
    assert page.request["PATH_INFO"] == "/sites/shop/uploads/"
    assert Site.objects.count() == 1


def test_deleting_a_site_succeeds(twice, site, owner):
    page = twice(browser_of(owner), "/sites/example-com/delete/", name=site.name)
    assert announced(page) == ["example.com is deleted, with all its data."]


def test_deleting_ones_account_succeeds(twice, viewer):
    page = twice(browser_of(viewer), "/delete-account/", password="the viewer's password")
    assert announced(page) == ["Your account is deleted."]


def test_a_rows_button_succeeds(twice, site, owner):
    invite(site, owner, "Kim", "viewer")
    address = reverse("invitation-withdraw", args=[site.slug, site.invitations.get().pk])
    page = twice(browser_of(owner), address, MEMBERS)
    assert announced(page) == ["The invitation is withdrawn. Its link no longer works."]


def test_a_file_is_stored_once_but_another_of_its_name_and_size_is_too(site, owner):
    browser, log = browser_of(owner), lines(3)
    form = filled_in(browser, "/sites/example-com/uploads/")
    for content in (log, log, log.replace(b" 200 ", b" 304 ")):
        browser.post("/sites/example-com/uploads/add/", form | {"files": ContentFile(content, "a")})
    assert site.uploads.count() == 2


def test_the_same_values_from_a_new_page_or_new_values_from_the_same_are_carried_out(site, owner):
    browser = browser_of(owner)
    browser.post(TOKENS, filled_in(browser, TOKENS, **TOKEN))
    form = filled_in(browser, TOKENS, **TOKEN)
    browser.post(TOKENS, form)
    browser.post(TOKENS, form | {"scope": "write"})
    assert site.tokens.count() == 3


def test_going_back_to_a_form_after_another_carries_it_out_again(site, owner, viewer):
    browser, member = browser_of(owner), site.memberships.get(user=viewer)
    form = filled_in(browser, MEMBERS)
    for role in ("owner", "viewer", "owner"):
        browser.post(reverse("member-role", args=[site.slug, member.pk]), form | {"role": role})
    assert site.memberships.get(user=viewer).role == "owner"


def test_a_late_repeat_does_not_announce_what_may_have_changed_since(
    site, owner, viewer, monkeypatch
):
    browser, member = browser_of(owner), site.memberships.filter(user=viewer)
    address = reverse("member-role", args=[site.slug, member.get().pk])
    form = filled_in(browser, MEMBERS, role="owner")
    browser.post(address, form, follow=True)
    member.update(role="viewer")
    monkeypatch.setattr(repeats, "DOUBLE_CLICK_SECONDS", -1)
    assert announced(browser.post(address, form, follow=True)) == [repeats.ALREADY_SENT]
    assert member.get().role == "viewer"


def test_a_refused_form_is_judged_anew(admin_user, site):
    browser = browser_of(admin_user)
    form = filled_in(browser, "/new-site/", name="example.com", time_zone="UTC")
    assert "already a site" in browser.post("/new-site/", form).text
    site.delete()
    assert browser.post("/new-site/", form).url == "/sites/example-com/uploads/"


def test_another_browser_does_not_get_the_answer(owner):
    first, second = browser_of(), browser_of()
    form = filled_in(first, "/login/", username="owner", password="the owner's password")
    first.post("/login/", form)
    second.get("/login/")
    assert second.post("/login/", form).status_code == 403
    assert second.get("/").status_code == 302


def test_a_secret_is_readable_in_neither_the_database_nor_a_cookie_and_is_shown_once(site, owner):
    browser = browser_of(owner)
    form = filled_in(browser, TOKENS, **TOKEN)
    cookie = browser.post(TOKENS, form).cookies["shown_once"].value
    secret = SECRET.search(browser.get(TOKENS).text)[1]
    stored = str([Submission.objects.values().get(), browser.session.load()])
    assert secret not in stored + unquote(cookie)
    assert cookie not in stored
    assert form["csrfmiddlewaretoken"] not in stored
    assert not SECRET.search(browser.get(TOKENS).text)


def test_a_secret_on_its_way_is_not_shown_to_the_next_who_signs_in(site, owner, admin_user):
    browser = browser_of(owner)
    browser.post(TOKENS, filled_in(browser, TOKENS, **TOKEN))
    browser.force_login(admin_user)
    assert not SECRET.search(browser.get(TOKENS).text)


def test_a_success_that_cannot_be_remembered_is_still_a_success(site, owner, monkeypatch):
    def fail(*_):
        raise OperationalError("database is locked")

    monkeypatch.setattr(submissions, "remember_answer", fail)
    issue_token(site, owner, "old", "read")
    browser = browser_of(owner)
    address = reverse("token-revoke", args=[site.slug, site.tokens.get().pk])
    page = browser.post(address, filled_in(browser, TOKENS), follow=True)
    assert announced(page) == ["The token “old” is revoked."]


def test_somebody_without_an_account_stores_nothing(db, settings):
    browser = browser_of()
    assert browser.post("/logout/", filled_in(browser, "/login/")).status_code == 302
    assert not Submission.objects.exists()
    assert not list(settings.WEBMINE_HOME.glob("form-*"))


def test_an_answer_is_forgotten_after_an_hour(site, owner):
    browser = browser_of(User.objects.get())
    browser.post(TOKENS, filled_in(browser, TOKENS, **TOKEN))
    tidy()
    assert Submission.objects.update(answered_at=timezone.now() - timedelta(minutes=61)) == 1
    tidy()
    assert not Submission.objects.exists()
