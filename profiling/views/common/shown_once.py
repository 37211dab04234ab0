"""Carries a new secret through a redirect, so that the page that shows it is safe to reload.

It travels in a cookie, sealed under this sign-in. Django's messages would hold it readable.
"""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, HttpResponseRedirect

from profiling.services.accounts.sealing import seal, unseal
from profiling.views.common.rendering import show

COOKIE = "shown_once"
SECONDS = 300


def redirect_with_secret(request: HttpRequest, secret: str) -> HttpResponseBase:
    """Back to this page, which answers through `show_with_secret`."""
    response = HttpResponseRedirect(request.path)
    response.set_cookie(
        COOKIE,
        seal(secret, _key(request)),
        max_age=SECONDS,
        path=request.path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Strict",
    )
    return response


def show_with_secret(
    request: HttpRequest, template: str, context: dict[str, Any]
) -> HttpResponseBase:
    """The page, with the `secret` that was just made, if any."""
    sealed = request.COOKIES.get(COOKIE)
    response = show(
        request, template, {**context, "secret": sealed and unseal(sealed, _key(request))}
    )
    if sealed:
        response.delete_cookie(COOKIE, request.path, samesite="Strict")
    return response


def _key(request: HttpRequest) -> str:
    return f"{request.session.session_key} {request.path}"
