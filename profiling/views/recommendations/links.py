"""The links that a site lacks, by the clicks that each would save."""

from django.http import HttpResponseBase

from profiling.models.sites import Site
from profiling.queries.recommendations import best_links
from profiling.queries.studies import link_totals
from profiling.views.common.access import site_view
from profiling.views.common.columns import Column, page_column
from profiling.views.common.rendering import show
from profiling.views.common.tables import Table
from profiling.views.common.types import SiteRequest
from profiling.views.recommendations.studies import asked_study


@site_view
def links(request: SiteRequest, site: Site) -> HttpResponseBase:
    shown = asked_study(request, site)
    rows = best_links(shown.study)
    columns = [
        page_column(request, "source", "On this page"),
        page_column(request, "target", "Add a link to"),
        Column("via", "Now reached from", "url", help="The usual last step of the detour"),
        Column("clicks_saved", "Clicks saved", "number", help="Had the link been there"),
        Column("sessions", "Detours", "number", help="Sessions that went the long way"),
        Column("people", "People", "number", help="Distinct visitors among those sessions"),
        Column("direct", "Direct", "number", help="Clicks straight from one page to the other"),
        Column("is_sure", "Beyond chance", template="recommendations/sure_cell.html"),
    ]
    empty = "No missing link so far. One appears when several people take the same detour."
    search = ["source", "target"]
    table = Table(request, "links", rows, columns, sort="-clicks_saved", search=search, empty=empty)
    context = {"shown": shown, "table": table, "totals": link_totals(shown.study)}
    return show(request, "recommendations/links.html", context)
