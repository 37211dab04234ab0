from django.http import HttpResponseBase

from profiling.charts.base import Chart
from profiling.charts.traffic import day_chart, hourly_chart, robots_chart
from profiling.queries.behaviour import Traits, hourly_sessions
from profiling.queries.recommendations import best_links
from profiling.queries.summary import Summary
from profiling.views.common.tables import Column
from profiling.views.dashboard.board import Dashboard, dashboard_view
from profiling.views.dashboard.share_tables import breakdown, profile_table
from profiling.views.recommendations.studies import quoted_study

CHARTS = {"sessions": "Sessions", "page_views": "Page views", "robots": "People and robots"}
LINKS = 4
NONE_OF_A_KIND = "No profile of this kind has sessions in this period."


@dashboard_view("Overview")
def overview(board: Dashboard) -> HttpResponseBase:
    summary, traits = Summary(board.totals, board.run), Traits(board.totals)
    asked = board.request.GET.get("chart", "")
    shown = asked if asked in CHARTS else "sessions"
    journeys, landings = (board.shares.main(), board.shares.landings) if board.shares else ([], [])
    shows_landings = board.request.GET.get("who", "" if journeys else "landings") == "landings"
    profiles = landings if shows_landings else journeys
    study = quoted_study(board.request, board.site)
    return board.show(
        "overview",
        study=study,
        links=best_links(study)[:LINKS],
        summary=summary,
        charts=CHARTS,
        shown=shown,
        chart=_chart(summary, shown),
        shows_landings=shows_landings,
        profiles=profile_table(board, "profiles", profiles, empty=NONE_OF_A_KIND),
        referrers=breakdown(board, "referrers", traits.referrers(), Column("name", "From", "url")),
        devices=breakdown(board, "devices", traits.devices(), Column("name", "Device")),
    )


def _chart(summary: Summary, shown: str) -> Chart:
    period, days = summary.period, summary.days
    if shown == "robots":
        return robots_chart(days, summary.daily("page_views"), summary.daily("robot_requests"))
    if period.is_brief and shown == "sessions":
        return hourly_chart(period, hourly_sessions(summary.totals))
    before = summary.daily(shown, earlier=True) if period.is_comparable else []
    return day_chart(CHARTS[shown], period, summary.daily(shown), before)
