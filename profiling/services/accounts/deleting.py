from django.contrib.auth.models import User

from profiling.core.errors import InputError
from profiling.models.sites import Site
from profiling.queries.accounts import administrators, is_last_owner
from profiling.services.accounts.members import make_owner
from profiling.services.database.erasing import erasing

ONLY_ADMINISTRATOR = "This is the only administrator. “webmine createsuperuser” makes another."


@erasing()
def delete_account(user: User, heir: User | None = None) -> None:
    """With its invitations and tokens. `heir` gets the sites that would have no owner left.

    An administrator need name none, as the other administrators own every site already.
    """
    # The locks keep two people from each leaving the other as the last one.
    others = [each for each in administrators().select_for_update() if each != user]
    if user.is_superuser:
        if not others:
            raise InputError(ONLY_ADMINISTRATOR)
        heir = heir or others[0]
    for site in Site.objects.filter(memberships__user=user).select_for_update(no_key=True):
        if is_last_owner(user, site):
            if heir is None:
                raise InputError(f"{site.name} needs an owner. Make somebody else one first.")
            make_owner(site, heir)
    user.delete()
