"""The list of sites, and adding and deleting one."""

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect, render

from profiling.core.errors import InputError
from profiling.forms.accounts import DeleteSiteForm, SiteForm
from profiling.models.sites import Site
from profiling.queries.sites import listed_sites
from profiling.services.sites import add_site, delete_site
from profiling.views.common.access import administrator_view, owner_view
from profiling.views.common.rendering import show
from profiling.views.common.types import AccountRequest, SiteRequest


def site_list(request: AccountRequest) -> HttpResponseBase:
    return render(request, "accounts/sites.html", {"sites": listed_sites(request.user)})


@administrator_view  # "that name is taken" would tell others of other people's sites
def new_site(request: AccountRequest) -> HttpResponseBase:
    form = SiteForm(request.POST or None)
    if form.is_valid():
        try:
            return redirect("uploads", add_site(**form.cleaned_data, owner=request.user).slug)
        except InputError as error:
            form.add_error("name", str(error))
    return render(request, "accounts/new_site.html", {"form": form})


@owner_view
def delete(request: SiteRequest, site: Site) -> HttpResponseBase:
    form = DeleteSiteForm(site, request.POST or None)
    if form.is_valid():
        delete_site(site)
        messages.success(request, f"{site.name} is deleted, with all its data.")
        return redirect("sites")
    return show(request, "accounts/delete_site.html", {"form": form})
