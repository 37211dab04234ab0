"""The list of sites, and adding and deleting one."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render

from profiling.core.errors import InputError
from profiling.forms.accounts import DeleteSiteForm, SiteForm
from profiling.models.sites import Site
from profiling.queries.site_list import listed_sites
from profiling.services.sites import add_site, delete_site
from profiling.views.common.access import owner_view


def site_list(request: HttpRequest) -> HttpResponseBase:
    return render(request, "accounts/sites.html", {"sites": listed_sites(request.user)})


def new_site(request: Any) -> HttpResponseBase:
    if not request.user.is_superuser:  # "that name is taken" would tell of other people's sites
        raise PermissionDenied("Only an administrator of this WebMine can add a site.")
    form = SiteForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect("uploads", add_site(**form.cleaned_data, owner=request.user).slug)
        except InputError as error:
            form.add_error("name", str(error))
    return render(request, "accounts/new_site.html", {"form": form})


@owner_view
def delete(request: HttpRequest, site: Site) -> HttpResponseBase:
    form = DeleteSiteForm(site, request.POST or None)
    if form.is_valid():
        delete_site(site)
        messages.success(request, f"{site.name} is deleted, with all its data.")
        return redirect("sites")
    return render(request, "accounts/delete_site.html", {"site": site, "form": form})
