"""Signing in, changing a password and joining by invitation."""

from typing import cast

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache

from profiling.core.errors import InputError
from profiling.forms.accounts import AccountForm, PasswordForm, SignInForm
from profiling.models.accounts import Invitation
from profiling.queries.credentials import find_invitation
from profiling.services.accounts.members import accept


class SignIn(auth_views.LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm


class ChangePassword(SuccessMessageMixin, auth_views.PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = PasswordForm
    success_url = reverse_lazy("sites")
    success_message = "Your password is changed, and your other browsers are signed out."


@login_not_required
@never_cache
def join(request: HttpRequest, code: str) -> HttpResponseBase:
    """Only a POST uses the link up, since mail and chat programs open links to preview them."""
    invitation = find_invitation(code)
    if invitation is None:
        return render(request, "accounts/no_invitation.html", status=404)
    form = None if request.user.is_authenticated else AccountForm(request.POST or None)
    if request.method == "POST" and (form is None or form.is_valid()):
        try:
            return _enter(request, invitation, form)
        except InputError:
            return render(request, "accounts/no_invitation.html", status=404)
        except IntegrityError:
            messages.error(request, "Somebody has just taken that name. Choose another.")
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


def _enter(
    request: HttpRequest, invitation: Invitation, form: AccountForm | None
) -> HttpResponseBase:
    user = form.save(commit=False) if form else cast(User, request.user)
    accept(invitation, user)
    if form:
        login(request, user, "django.contrib.auth.backends.ModelBackend")
    messages.success(request, f"You have joined {invitation.site.name}.")
    return redirect("overview", invitation.site.slug)
