from django.http import HttpResponseBase

from profiling.charts.base import Chart
from profiling.charts.traffic import day_chart, hourly_chart, robots_chart
from profiling.queries.behaviour import Traits, hourly_sessions
from profiling.queries.recommendations import best_links
from profiling.queries.shares import Shares
from profiling.queries.summary import Summary
from profiling.views.common.addresses import (
    asked_choice,
)
from profiling.views.dashboard.board import Dashboard, dashboard_view
from profiling.views.dashboard.share_tables import profile_table, trait_tables

CHARTS = {"sessions": "Sessions", "page_views": "Page views", "robots": "People and robots"}
LINKS = 4


@dashboard_view("Overview")
def overview(board: Dashboard) -> HttpResponseBase:
    summary, study = Summary(board.totals, board.run), board.quoted_study()
    shown = asked_choice(board.request, "chart", CHARTS, "sessions")
    return board.show(
        "overview",
        summary=summary,
        charts=CHARTS,
        shown=shown,
        chart=_chart(summary, shown),
        study=study,
        links=best_links(study)[:LINKS],
        **(_who(board, board.shares) if board.shares else {}),
        **trait_tables(board, Traits(board.totals)),
    )


def _who(board: Dashboard, shares: Shares) -> dict[str, object]:
    kinds = {"journeys": shares.main(), "landings": shares.landings}
    who = asked_choice(board.request, "who", kinds, "journeys" if kinds["journeys"] else "landings")
    empty = "No profile of this kind has sessions in this period."
    return {"who": who, "profiles": profile_table(board, "profiles", kinds[who], empty=empty)}


def _chart(summary: Summary, shown: str) -> Chart:
    period, days = summary.period, summary.days
    if shown == "robots":
        return robots_chart(days, summary.daily("page_views"), summary.daily("robot_requests"))
    if period.is_brief and shown == "sessions":
        return hourly_chart(period, hourly_sessions(summary.totals))
    before = summary.daily(shown, earlier=True) if period.is_comparable else []
    return day_chart(CHARTS[shown], period, summary.daily(shown), before)
