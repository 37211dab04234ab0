"""Who belongs to a site: invitations, roles and removal."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from profiling.core.errors import InputError
from profiling.models.accounts import Invitation
from profiling.models.sites import Membership, Site
from profiling.queries.accounts import is_last_owner
from profiling.queries.credentials import digest, open_invitations
from profiling.services.database.locks import lock_site

INVITATION_LIFE = timedelta(days=7)
OWNER = Membership.Role.OWNER


def make_owner(site: Site, user: User) -> None:
    site.memberships.update_or_create(user=user, defaults={"role": OWNER})


@transaction.atomic
def invite(site: Site, inviter: User, invitee: str, role: str) -> str:
    """Returns the code for the link, which cannot be had again."""
    if inviter.is_superuser:
        make_owner(site, inviter)  # or a guest could become the last owner, and so stay for good
    site.invitations.filter(expires_at__lte=timezone.now()).delete()
    code = secrets.token_urlsafe(32)
    site.invitations.create(
        invitee=invitee,
        role=role,
        digest=digest(code),
        created_by=inviter,
        expires_at=timezone.now() + INVITATION_LIFE,
    )
    return code


def withdraw(invitation: Invitation) -> None:
    invitation.delete()


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Use up the invitation. `user` may be new: it is saved only if the invitation still holds."""
    used, _ = open_invitations().filter(pk=invitation.pk).delete()
    if not used:
        raise InputError("This invitation has just been used or withdrawn.")
    if user.pk is None:
        user.save()
    if invitation.role == OWNER:
        make_owner(invitation.site, user)
    else:
        invitation.site.memberships.get_or_create(user=user, defaults={"role": invitation.role})


@transaction.atomic
def change_role(membership: Membership, role: str) -> None:
    if role != OWNER:
        _step_down(membership)
    Membership.objects.filter(pk=membership.pk).update(role=role)


@transaction.atomic
def remove_member(membership: Membership) -> None:
    _step_down(membership)
    membership.delete()


def _step_down(membership: Membership) -> None:
    # The lock keeps two owners from removing each other at once.
    site = lock_site(membership.site_id)
    if is_last_owner(membership.user, site):
        raise InputError("A site needs an owner. Make somebody else an owner first.")
    if not membership.user.is_superuser:
        # They have seen these secrets, so each would be a way back in.
        site.invitations.filter(created_by=membership.user).delete()
        site.tokens.filter(created_by=membership.user).delete()
