from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from profiling.core.errors import InputError
from profiling.forms.accounts import InvitationForm, RoleForm
from profiling.models.sites import Membership, Site
from profiling.queries.credentials import open_invitations
from profiling.services.accounts import members as service
from profiling.views.common.access import owner_view
from profiling.views.common.addresses import public_url
from profiling.views.common.rendering import show
from profiling.views.common.tables import Column, Table

MEMBER_COLUMNS = [
    Column("user__username", "Account"),
    Column("role", "Role", template="accounts/role_cell.html"),
    Column("user__last_login", "Last signed in", "time"),
    Column("pk", "", template="accounts/remove_cell.html", export=False, sortable=False),
]
INVITATION_COLUMNS = [
    Column("invitee", "For"),
    Column("role", "Role"),
    Column("created_by__username", "Invited by"),
    Column("expires_at", "Expires", "time"),
    Column("pk", "", template="accounts/withdraw_cell.html", export=False, sortable=False),
]


@owner_view
@never_cache
def member_list(request: Any, site: Site) -> HttpResponseBase:
    form, link = InvitationForm(request.POST or None), None
    if form.is_valid():
        code = service.invite(site, request.user, **form.cleaned_data)
        form, link = InvitationForm(), public_url(request, reverse("join", args=[code]))
    people = site.memberships.select_related("user")
    invited = open_invitations().filter(site=site).select_related("created_by")
    context = {
        "form": form,
        "link": link,
        "days": service.INVITATION_LIFE.days,
        "administrators": User.objects.filter(is_superuser=True).order_by("username"),
        "members": Table(
            request, "members", people, MEMBER_COLUMNS, "user__username", empty="Nobody else yet."
        ),
        "invitations": Table(
            request,
            "invitations",
            invited,
            INVITATION_COLUMNS,
            "-expires_at",
            empty="None is open.",
        ),
    }
    return show(request, site, "accounts/members.html", context)


@owner_view
@require_POST
def change_role(request: HttpRequest, site: Site, member_id: int) -> HttpResponseBase:
    member, form = get_object_or_404(site.memberships, pk=member_id), RoleForm(request.POST)
    try:
        if not form.is_valid():
            raise InputError("A role is either owner or viewer.")
        service.change_role(member, form.cleaned_data["role"])
        messages.success(request, f"The role of {member.user} is now {form.cleaned_data['role']}.")
    except InputError as error:
        messages.error(request, str(error))
    return _back(request, site, member)


@owner_view
@require_POST
def remove(request: HttpRequest, site: Site, member_id: int) -> HttpResponseBase:
    member = get_object_or_404(site.memberships, pk=member_id)
    try:
        service.remove_member(member)
        messages.success(request, f"{member.user} is no longer a member of {site.name}.")
    except InputError as error:
        messages.error(request, str(error))
    return _back(request, site, member)


@owner_view
@require_POST
def withdraw(request: HttpRequest, site: Site, invitation_id: int) -> HttpResponseBase:
    service.withdraw(get_object_or_404(site.invitations, pk=invitation_id))
    messages.success(request, "The invitation is withdrawn. Its link no longer works.")
    return redirect("members", site.slug)


def _back(request: HttpRequest, site: Site, changed: Membership) -> HttpResponseBase:
    """Owners who stepped down can no longer open the page that they came from."""
    return redirect("sites") if changed.user == request.user else redirect("members", site.slug)
