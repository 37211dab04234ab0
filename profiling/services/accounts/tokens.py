import secrets
from contextlib import suppress

from django.contrib.auth.models import User
from django.db import OperationalError, transaction
from django.utils import timezone

from profiling.models.accounts import Token
from profiling.models.sites import Site
from profiling.queries.credentials import digest
from profiling.services.accounts.credentials import hold_password
from profiling.services.database.erasing import erasing
from profiling.services.database.patience import waiting_at_most

PREFIX = "webmine_"  # so that people and secret scanners can tell what it is


@transaction.atomic
def issue_token(site: Site, maker: User, name: str, scope: str) -> str:
    """Returns the secret, which cannot be had again."""
    hold_password(maker)
    secret = PREFIX + secrets.token_hex(32)
    site.tokens.create(
        name=name, scope=scope, digest=digest(secret), ending=secret[-4:], created_by=maker
    )
    return secret


@erasing()
def revoke_token(token: Token) -> None:
    token.delete()


def note_use(token: Token) -> None:
    """One write a day, left to a later request if a job holds the database."""
    today = timezone.localdate(timezone=token.site.zone)
    if token.used_on != today:
        with waiting_at_most(0), suppress(OperationalError):
            Token.objects.filter(pk=token.pk).update(used_on=today)
