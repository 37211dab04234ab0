"""The API tokens and invitations that an account made. Each is a way in without its password."""

from collections.abc import Collection

from django.contrib.auth.models import User

from profiling.core.errors import InputError
from profiling.models.accounts import Invitation, Token
from profiling.queries.credentials import invitations_made_by, tokens_made_by
from profiling.services.database.erasing import erasing


def hold_password(maker: User) -> None:
    """Before making one, in its transaction: it must not slip past a change of password."""
    current = User.objects.select_for_update(no_key=True).filter(pk=maker.pk)
    if current.values_list("password", flat=True).first() != maker.password:
        raise InputError("Your password has just been changed. Sign in again.")


@erasing()
def end_credentials(user: User, kept: Collection[Token] = ()) -> list[Token | Invitation]:
    """Returns those that worked until now."""
    tokens = tokens_made_by(user).exclude(pk__in=[token.pk for token in kept])
    ended: list[Token | Invitation] = [*tokens, *invitations_made_by(user)]
    tokens.delete()
    Invitation.objects.filter(created_by=user).delete()
    return ended
