"""The way back for somebody who sends a form after their sign-in has ended."""

from http import HTTPStatus
from urllib.parse import urlsplit, urlunsplit

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponseBase, JsonResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme

from profiling.views.common.types import Respond, View

NOT_DONE = "You were signed out, so that was not done. Sign in, then try it again."


class SignInRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: View) -> HttpResponseBase:  # type: ignore[override]
        if request.method == "POST":
            return ask_to_sign_in(request)
        return super().handle_no_permission(request, view_func)


def ask_to_sign_in(request: HttpRequest) -> HttpResponseBase:
    """Signing in then leads to the page that had the form, whose own address may be no page."""
    if not request.accepts("text/html"):
        return JsonResponse({"detail": NOT_DONE}, status=HTTPStatus.FORBIDDEN)
    messages.warning(request, NOT_DONE)
    return redirect_to_login(_page_of_form(request))


def _page_of_form(request: HttpRequest) -> str:
    page = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(page, {request.get_host()}):
        return "/"
    return urlunsplit(urlsplit(page)._replace(scheme="", netloc=""))


def explain_wrong_method(respond: Respond) -> Respond:
    """A button's address can still be opened, as from the history. Django's answer is blank."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = respond(request)
        is_refused = response.status_code == HTTPStatus.METHOD_NOT_ALLOWED
        if not is_refused or request.method != "GET" or request.path.startswith("/api/"):
            return response
        page = render(request, "405.html", status=response.status_code)
        page["Allow"] = response["Allow"]
        return page

    return middleware
