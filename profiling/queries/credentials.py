"""Finding a token or an invitation by its secret, of which only a digest is stored."""

from hashlib import sha256

from django.db.models import QuerySet
from django.utils import timezone

from profiling.models.accounts import Invitation, Token


def digest(secret: str) -> str:
    """A quick hash without salt is enough, since the secrets are 256 random bits."""
    return sha256(secret.encode()).hexdigest()


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())


def find_invitation(code: str) -> Invitation | None:
    return open_invitations().filter(digest=digest(code)).first()


def find_token(secret: str) -> Token | None:
    return Token.objects.select_related("site").filter(digest=digest(secret)).first()
