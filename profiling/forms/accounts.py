from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User

from profiling.forms.fields import time_zones
from profiling.models.accounts import Token
from profiling.models.sites import LONGEST_NAME, Membership, Site
from profiling.queries.credentials import invitations_made_by, tokens_made_by

PASSWORD_HELP = "At least 8 characters. Not a common password, your name or only digits."


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match. Capitals count in both.",
    }


class PasswordForm(auth_forms.PasswordChangeForm):
    """With the tokens to `keep`. They are named, so that one made since the page opened ends."""

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(user, *args)
        self.tokens, self.invitations = tokens_made_by(user), invitations_made_by(user)
        self.fields["keep"] = forms.ModelMultipleChoiceField(
            self.tokens,
            required=False,
            error_messages={"invalid_choice": "A token that you chose has been revoked since."},
        )
        self.fields["new_password1"].help_text = PASSWORD_HELP
        self.fields["new_password2"].label, self.fields["new_password2"].help_text = "Again", ""


class AccountForm(auth_forms.UserCreationForm):
    class Meta(auth_forms.UserCreationForm.Meta):
        model = User
        help_texts = {"username": "Letters, digits and @ . + - _"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = PASSWORD_HELP
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""


class DeleteAccountForm(forms.Form):
    password = forms.CharField(
        label="To confirm, type your password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password. Nothing was deleted.")


class SiteForm(forms.Form):
    name = forms.CharField(
        max_length=LONGEST_NAME,
        help_text="Usually its domain, such as example.com.",
        widget=forms.TextInput({"autofocus": True}),
    )
    time_zone = forms.ChoiceField(
        choices=time_zones,
        initial="UTC",
        help_text="Where its days begin and end. You can change it later, under Rules.",
    )


class DeleteSiteForm(forms.Form):
    name = forms.CharField(
        label="To confirm, type the site's name", widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, site: Site, *args: Any) -> None:
        super().__init__(*args)
        self.site = site

    def clean_name(self) -> str:
        if self.cleaned_data["name"].split() != self.site.name.split():
            raise forms.ValidationError(f"That is not “{self.site.name}”. Nothing was deleted.")
        return self.site.name


class RoleForm(forms.Form):
    role = forms.ChoiceField(
        choices=Membership.Role.choices,
        initial=Membership.Role.VIEWER,
        help_text="Viewers see every result. Owners also upload, change, invite and delete.",
    )


class InvitationForm(RoleForm):
    field_order = ["invitee", "role"]
    invitee = forms.CharField(
        label="Who is it for?", max_length=100, help_text="A reminder for you. No mail is sent."
    )


class TokenForm(forms.Form):
    name = forms.CharField(
        label="What is it for?", max_length=100, help_text="Such as “logrotate on web1”."
    )
    scope = forms.ChoiceField(label="It may", choices=Token.Scope.choices)
