"""The frame around a site's pages."""

from typing import Any, NamedTuple

from django import template
from django.templatetags.static import static
from django.utils.html import format_html

from profiling.queries.sites import visible_sites
from profiling.views.common.addresses import link

register = template.Library()

NAVIGATION = {
    "Understand": {
        "overview": "Overview",
        "tree": "Profiles",
        "trends": "Trends",
        "pages": "Pages",
    },
    "Improve": {
        "links": "Links to add",
        "recommendations": "Recommendations",
        "associations": "Associations",
    },
    "Data": {
        "uploads": "Uploads",
        "robots": "Robots",
        "rules": "Rules",
        "runs": "Runs",
        "jobs": "Jobs",
    },
    "Site": {
        "members": "Members",
        "tokens": "API tokens",
        "site-leave": "Leave site",
        "site-delete": "Delete site",
    },
}
SITES_IN_MENU = 12
FOR_OWNERS = {"rules", "members", "tokens", "site-delete"}


class Entry(NamedTuple):
    group: str
    view: str
    title: str
    href: str

    @property
    def path(self) -> str:
        return self.href.partition("?")[0]


@register.inclusion_tag("parts/navigation.html", takes_context=True)
def navigation(context: template.Context) -> dict[str, Any]:
    request = context["request"]
    hidden = set() if request.is_owner else set(FOR_OWNERS)
    if request.user.is_superuser:
        hidden.add("site-leave")
    entries = [
        Entry(group, view, title, link(request, view))
        for group, views in NAVIGATION.items()
        for view, title in views.items()
        if view not in hidden
    ]
    above = [entry for entry in entries if request.path.startswith(entry.path)]
    return {"entries": entries, "current": max(above, key=lambda entry: len(entry.path))}


@register.inclusion_tag("parts/switcher.html", takes_context=True)
def site_switcher(context: template.Context) -> dict[str, Any]:
    user = context["user"]
    return {"site": context["site"], "user": user, "sites": visible_sites(user)[:SITES_IN_MENU]}


@register.simple_tag
def icon(name: str) -> str:
    markup = '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>'
    return format_html(markup, static("profiling/icons.svg"), name)
