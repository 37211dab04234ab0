"""The answer to a request that failed. A cause that is no fault of WebMine's is named."""

import logging
import sys
from contextlib import suppress
from http import HTTPStatus

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from profiling.queries.sites import is_deleted
from profiling.services.jobs import failures

logger = logging.getLogger(__name__)
DISK_FULL = "The server's disk is full. Free some space on it, then try again."
NO_DATABASE = "The database does not answer. Try again in a moment."
SITE_GONE = "This site has just been deleted."


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`, which also sees what fails in a middleware."""
    error = sys.exception() or Exception()
    if failures.is_disk_full(error):
        failures.warn_now_and_then(logger, "A request found the disk full (%s).", error)
        discard_body(request)
        return refusal(request, DISK_FULL, HTTPStatus.INSUFFICIENT_STORAGE)
    if failures.may_pass(error):
        failures.warn_now_and_then(logger, "A request found no database (%s).", error)
        return refusal(request, NO_DATABASE, HTTPStatus.SERVICE_UNAVAILABLE)
    if has_lost_its_site(request):
        return refusal(request, SITE_GONE, HTTPStatus.NOT_FOUND)
    return defaults.server_error(request)


def discard_body(request: HttpRequest) -> None:
    """A browser reads no answer until it has sent all of its file."""
    with suppress(OSError):
        while request.read(2**20):
            pass


def has_lost_its_site(request: HttpRequest) -> bool:
    site = getattr(getattr(request, "auth", request), "site", None)  # the API has it from a token
    with suppress(Error):
        return site is not None and is_deleted(site)
    return False


def refusal(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    if request.path.startswith("/api/") or not request.accepts("text/html"):
        return JsonResponse({"detail": reason}, status=status)
    # Without the request, whose user would be looked up in the database.
    return HttpResponse(render_to_string("outage.html", {"reason": reason}), status=status)
