from typing import Any

from django.contrib.auth.models import User
from django.db.models import F, Max, Min, Q, QuerySet, Sum, Value
from django.db.models.functions import Lower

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


def is_deleted(site: Site) -> bool:
    return not Site.objects.filter(pk=site.pk).exists()
