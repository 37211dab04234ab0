from django.contrib.auth.models import User
from django.db.models import Prefetch, QuerySet

from profiling.core.errors import InputError
from profiling.models.sites import Membership, Site


def administrators() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True).order_by("username")


def account_named(username: str) -> User:
    if user := User.objects.filter(username=username).first():
        return user
    names = ", ".join(User.objects.order_by("pk").values_list("username", flat=True)[:20])
    hint = f"There are: {names}." if names else "`webmine serve` makes the first."
    raise InputError(f"No account is named {username!r}. {hint}")


def listed_accounts() -> QuerySet[User]:
    """All, each with its memberships and their sites."""
    memberships = Membership.objects.select_related("site").order_by("site__name")
    return User.objects.prefetch_related(Prefetch("memberships", memberships))


def is_last_owner(user: User, site: Site) -> bool:
    owners = site.memberships.filter(role=Membership.Role.OWNER)
    return list(owners.values_list("user", flat=True)) == [user.pk]
