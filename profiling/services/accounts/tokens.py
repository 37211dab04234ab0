import secrets
from contextlib import suppress

from django.contrib.auth.models import User
from django.db import OperationalError
from django.utils import timezone

from profiling.models.accounts import Token
from profiling.models.sites import Site
from profiling.queries.credentials import digest
from profiling.services.database.patience import waiting_at_most

PREFIX = "webmine_"  # so that people and secret scanners can tell what it is


def issue_token(site: Site, maker: User, name: str, scope: str) -> str:
    """Returns the secret, which cannot be had again."""
    secret = PREFIX + secrets.token_hex(32)
    site.tokens.create(
        name=name, scope=scope, digest=digest(secret), ending=secret[-4:], created_by=maker
    )
    return secret


def revoke_token(token: Token) -> None:
    token.delete()


def note_use(token: Token) -> None:
    """One write a day, left to a later request if a job holds the database."""
    today = timezone.localdate(timezone=token.site.zone)
    if token.used_on != today:
        with waiting_at_most(0), suppress(OperationalError):
            Token.objects.filter(pk=token.pk).update(used_on=today)
