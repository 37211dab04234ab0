"""Saving the filters of a page under a name, and deleting them."""

from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from profiling.core.facts.filters import from_query
from profiling.models.sites import Site
from profiling.services.segments import delete_segment, save_segment
from profiling.views.common.access import owner_view
from profiling.views.common.rendering import announcing
from profiling.views.common.types import SiteRequest


@owner_view
@require_POST
def save(request: SiteRequest, site: Site) -> HttpResponseBase:
    with announcing(request, "The filters are saved. Every member finds them under Filter."):
        filters = from_query(request.POST.get("filters", ""))
        save_segment(site, request.POST.get("name", ""), filters)
    return _back(request, site)


@owner_view
@require_POST
def delete(request: SiteRequest, site: Site) -> HttpResponseBase:
    with announcing(request, "The saved filters are deleted."):
        delete_segment(site, request.POST.get("name", ""))
    return _back(request, site)


def _back(request: SiteRequest, site: Site) -> HttpResponseBase:
    home, back = reverse("overview", args=[site.slug]), request.POST.get("next", "")
    return redirect(back if back.startswith(home) and back.isprintable() else home)
