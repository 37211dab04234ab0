"""The list of all accounts, and deleting one."""

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.models import User
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from profiling.core.errors import InputError
from profiling.forms.accounts import DeleteAccountForm
from profiling.queries.accounts import listed_accounts
from profiling.services.accounts.deleting import delete_account
from profiling.views.common.access import administrator_view
from profiling.views.common.columns import Column, buttons
from profiling.views.common.rendering import announcing, show
from profiling.views.common.tables import Table
from profiling.views.common.types import AccountRequest

COLUMNS = [
    Column("user__username", "Account"),
    Column("roles", "Roles"),
    Column("user__date_joined", "Made", "time"),
    Column("user__last_login", "Last signed in", "time"),
    buttons("accounts/delete_cell.html"),
]


@administrator_view
def account_list(request: AccountRequest) -> HttpResponseBase:
    rows = [{"user": user, "roles": _roles(user)} for user in listed_accounts()]
    search = ["user__username", "roles"]
    table = Table(request, "accounts", rows, COLUMNS, sort="user__username", search=search)
    return show(request, "accounts/accounts.html", {"table": table})


@administrator_view
@require_POST
def delete(request: AccountRequest, user_id: int) -> HttpResponseBase:
    user = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=user_id)
    with announcing(request, f"The account {user} is deleted."):
        delete_account(user, heir=request.user)
    return redirect("accounts")


def delete_own(request: AccountRequest) -> HttpResponseBase:
    form = DeleteAccountForm(request.user, request.POST or None)
    if form.is_valid():
        try:
            delete_account(request.user)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("login")
    return render(request, "accounts/delete_account.html", {"form": form})


def _roles(user: User) -> str:
    if user.is_superuser:
        return "Administrator"
    roles = (f"{each.get_role_display()} of {each.site}" for each in user.memberships.all())
    return ", ".join(roles) or "None"
