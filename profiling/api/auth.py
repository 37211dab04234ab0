"""What is checked before a request's body is read: its token, its size and its rate."""

from django.conf import settings
from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat
from ninja.errors import HttpError
from ninja.security import HttpBearer

from profiling.core.logs.limits import MAX_UPLOAD_BYTES
from profiling.models.accounts import Token
from profiling.queries.credentials import find_token
from profiling.services.accounts.rates import take_turn
from profiling.services.accounts.tokens import note_use

MAX_JSON_BYTES = 2**20
UPLOAD_COST = 20  # in requests: each is a write and a job


class TokenRequest(HttpRequest):
    auth: Token


class TooOften(HttpError):
    def __init__(self, seconds: int) -> None:
        limit = f"{settings.WEBMINE_API_RATE:,} requests a minute (an upload counts {UPLOAD_COST})"
        super().__init__(429, f"This token is over its {limit}. Try again in {seconds} s.")
        self.seconds = seconds


class SiteToken(HttpBearer):
    def __init__(self, for_uploads: bool) -> None:
        super().__init__()
        self.for_uploads = for_uploads

    def __call__(self, request: HttpRequest) -> Token:
        token = self.token_of(request)
        if token is None:
            raise HttpError(401, _why_unknown(request))
        if wait := take_turn(token.pk, UPLOAD_COST if self.for_uploads else 1):
            raise TooOften(wait)
        if self.for_uploads:
            _check_upload(request, token)
        else:
            check_size(declared_size(request), MAX_JSON_BYTES)
        if is_chunked(request) and request.method == "POST":
            raise HttpError(411, "A POST needs a Content-Length header.")
        note_use(token)
        return token

    def token_of(self, request: HttpRequest) -> Token | None:
        return super().__call__(request)

    def authenticate(self, request: HttpRequest, token: str) -> Token | None:
        return find_token(token.strip())


def _check_upload(request: HttpRequest, token: Token) -> None:
    if token.scope != Token.Scope.WRITE:
        raise HttpError(403, "This token may only read. Make one that may upload.")
    if (request.method == "POST") != (request.content_type == "multipart/form-data"):
        raise HttpError(
            415, "PUT the file as the body to /logs/NAME, or POST it in a form to /uploads."
        )
    check_size(declared_size(request), MAX_UPLOAD_BYTES)


def _why_unknown(request: HttpRequest) -> str:
    if request.headers.get("Authorization", "").lower().startswith("bearer "):
        return "This token is unknown or revoked."
    return "Send a token, as the header Authorization: Bearer TOKEN."


def declared_size(request: HttpRequest) -> int:
    return int(request.META.get("CONTENT_LENGTH") or 0)


def is_chunked(request: HttpRequest) -> bool:
    return "HTTP_TRANSFER_ENCODING" in request.META


def check_size(size: int, most: int) -> None:
    if size > most:
        raise HttpError(413, f"The body is larger than the limit of {filesizeformat(most)}.")


READER, UPLOADER = SiteToken(for_uploads=False), SiteToken(for_uploads=True)
