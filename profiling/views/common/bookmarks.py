"""Automatic runs are removed within days, so an address that names one leads on to the current."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from profiling.queries.runs import current_run

NAME_A_RUN = ("run", "old", "new", "like")
GONE = "The run in this address is no longer kept"


def lead_on(request: Any, gone: str) -> HttpResponseBase:
    """The same view without the run that is gone."""
    query, path, news = request.GET.copy(), request.path, "so the current one is shown"
    for key in NAME_A_RUN:
        if query.get(key) == gone:
            del query[key]
    if str(request.resolver_match.kwargs.get("run_id")) == gone:
        path, news = _in_current_run(request)
    messages.info(request, f"{GONE}, {news}.")
    return redirect(f"{path}?{query.urlencode()}" if query else path)


def _in_current_run(request: Any) -> tuple[str, str]:
    """A profile keeps its number from run to run, so only the run in the path changes."""
    match, run = request.resolver_match, current_run(request.site)
    tree, number = reverse("tree", args=[request.site.slug]), match.kwargs.get("number")
    if run is None:
        return tree, "and no other has taken its place"
    if number and not run.profiles.filter(number=number).exists():
        return tree, "and the current one has no match for that profile"
    path = reverse(match.url_name, kwargs=match.kwargs | {"run_id": run.pk})
    return path, f"so this is {'the same profile in ' if number else ''}the current one"
