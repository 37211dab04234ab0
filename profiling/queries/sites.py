import unicodedata
from typing import Any

from django.contrib.auth.models import User
from django.db.models import F, Max, Min, Q, QuerySet, Sum, Value
from django.db.models.functions import Lower

from profiling.core.errors import InputError
from profiling.models.sites import Membership, Site


def visible_sites(user: User) -> QuerySet[Any]:
    """The sites that an account may see, each with its `role` there."""
    if user.is_superuser:
        return Site.objects.annotate(role=Value(Membership.Role.OWNER))
    return Site.objects.filter(memberships__user=user).annotate(role=F("memberships__role"))


def listed_sites(user: User) -> QuerySet[Site]:
    """The visible sites, each also with its `session_count`, `first_day` and `last_day`."""
    visited = Q(days__sessions__gt=0)
    counted = visible_sites(user).annotate(
        session_count=Sum("days__sessions"),
        first_day=Min("days__day", filter=visited),
        last_day=Max("days__day", filter=visited),
    )
    return counted.order_by(Lower("name"))


def find_site(name: str) -> Site | None:
    """Whatever the capitals. Of two that differ in nothing else, the one that is spelled so."""
    alike = [site for site in Site.objects.order_by("pk") if _folded(site.name) == _folded(name)]
    return max(alike, key=lambda site: site.name == name.strip(), default=None)


def existing_site(name: str) -> Site:
    if site := find_site(name):
        return site
    raise InputError(f"There is no site {name!r}. `webmine sites` lists them.")


def _folded(name: str) -> list[str]:
    """Here, since SQLite knows the capitals of ASCII only. A page shows two spaces as one."""
    return unicodedata.normalize("NFKC", name).casefold().split()


def is_deleted(site: Site) -> bool:
    return not Site.objects.filter(pk=site.pk).exists()
