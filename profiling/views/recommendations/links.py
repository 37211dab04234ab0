"""The links that a site lacks, by the clicks that each would save."""

from django.db.models import Count, Q, Sum
from django.http import HttpRequest, HttpResponseBase

from profiling.models.sites import Site
from profiling.queries.recommendations import best_links
from profiling.views.common.access import site_view
from profiling.views.common.rendering import show
from profiling.views.common.tables import Column, Table
from profiling.views.recommendations.studies import page_column, shown_study


@site_view
def links(request: HttpRequest, site: Site) -> HttpResponseBase:
    shown = shown_study(request, site)
    rows = best_links(shown.study)
    columns = [
        page_column(request, site, "source", "On this page"),
        page_column(request, site, "target", "Add a link to"),
        Column("via", "Now reached from", "url", help="The usual last step of the detour"),
        Column("clicks_saved", "Clicks saved", "number", help="Had the link been there"),
        Column("sessions", "Detours", "number", help="Sessions that went the long way"),
        Column("people", "People", "number", help="Distinct visitors among those sessions"),
        Column("direct", "Direct", "number", help="Clicks straight from one page to the other"),
        Column("is_sure", "Beyond chance", template="recommendations/sure_cell.html"),
    ]
    empty = "No missing link so far. One appears when several people take the same detour."
    search = ["source", "target"]
    table = Table(request, "links", rows, columns, "-clicks_saved", search=search, empty=empty)
    totals = rows.aggregate(
        links=Count("pk"),
        hints=Count("pk", filter=Q(is_sure=False)),
        pages=Count("source", distinct=True),
    )
    totals |= rows[:10].aggregate(saved=Sum("clicks_saved"))
    context = {"shown": shown, "table": table, "totals": totals}
    return show(request, site, "recommendations/links.html", context)
