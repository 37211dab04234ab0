"""Who may open a site's pages. A stranger gets the answer for a site that does not exist."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone

from profiling.models.sites import Membership
from profiling.queries.runs import RunGone
from profiling.queries.sites import visible_sites
from profiling.views.common.bookmarks import lead_on

View = Callable[..., HttpResponseBase]


def site_view(view: View) -> View:
    """For members. Turns the URL's slug into the site, and shows times in the site's zone.

    Templates find `request.site` and `request.is_owner`.
    """

    @wraps(view)
    def for_members(request: Any, slug: str, **arguments: Any) -> HttpResponseBase:
        request.site = get_object_or_404(visible_sites(request.user), slug=slug)
        request.is_owner = request.site.role == Membership.Role.OWNER
        try:
            with timezone.override(request.site.zone):
                return view(request, request.site, **arguments)
        except RunGone as gone:
            if request.method != "GET":
                raise
            return lead_on(request, gone.run_id)

    return for_members


def owner_view(view: View) -> View:
    """A `site_view` that refuses viewers."""

    @wraps(view)
    def for_owners(request: Any, *site: Any, **arguments: Any) -> HttpResponseBase:
        if not request.is_owner:
            raise PermissionDenied("Only an owner of this site can do that.")
        return view(request, *site, **arguments)

    return site_view(for_owners)
