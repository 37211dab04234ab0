import secrets
from collections.abc import Collection

from axes.utils import reset
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from profiling.core.errors import InputError
from profiling.models.accounts import Invitation, Token
from profiling.services.accounts.credentials import end_credentials


def made_up_password() -> str:
    return secrets.token_urlsafe(12)


def change_password(
    user: User, password: str, kept: Collection[Token] = ()
) -> list[Token | Invitation]:
    """Signs the account out. Returns the tokens and invitations that end with the old password."""
    try:
        validate_password(password, user)
    except ValidationError as error:
        raise InputError(" ".join(error.messages)) from error
    user.set_password(password)  # slow on purpose, so before SQLite's write lock is taken
    with transaction.atomic():
        user.save(update_fields=["password"])
        return end_credentials(user, kept)


def lift_blocks() -> None:
    """All of them: blocks are by address, and which one is a person's is not known."""
    reset()
