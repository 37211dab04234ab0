"""What the middleware and `site_view` add to a request."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseBase

from profiling.models.sites import Site
from profiling.queries.jobs import Activity

View = Callable[..., HttpResponseBase]
Respond = Callable[[HttpRequest], HttpResponseBase]  # the rest of the way, for a middleware


class AccountRequest(HttpRequest):
    user: User


class SiteRequest(AccountRequest):
    site: Site  # type: ignore[assignment]  # the stubs expect django.contrib.sites' own
    is_owner: bool
    activity: Activity
