"""Refuses a large request before Django's CSRF check copies its files to disk."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase

from profiling.core.logs.limits import GB, MAX_UPLOAD_BYTES, MB
from profiling.views.common.outages import discard_body
from profiling.views.common.signed_out import ask_to_sign_in
from profiling.views.common.types import Respond

FORM_BYTES = MB


def limit_body(respond: Respond) -> Respond:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        length = str(request.META.get("CONTENT_LENGTH"))
        size = int(length) if length.isdecimal() else 0
        # The API checks its token before it reads, and has limits of its own.
        if size > FORM_BYTES and not request.path.startswith("/api/"):
            if size > MAX_UPLOAD_BYTES + FORM_BYTES:
                return refusal(f"An upload can be at most {MAX_UPLOAD_BYTES // GB} GB.")
            if not request.user.is_authenticated:
                discard_body(request)
                return ask_to_sign_in(request)
        return respond(request)

    return middleware


def refusal(reason: str) -> HttpResponse:
    return HttpResponse(reason, status=413, content_type="text/plain")
