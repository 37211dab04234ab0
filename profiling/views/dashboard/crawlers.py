"""Which search engines and AI crawlers read which pages, beside the visitors that they send."""

from django.http import HttpResponseBase

from profiling.core.robots.operators import AI, BY_NAME, SEARCH, Operator
from profiling.queries.crawlers import Crawlers
from profiling.queries.uploads import is_current
from profiling.views.common.columns import Column
from profiling.views.common.tables import Table
from profiling.views.dashboard.board import Dashboard, dashboard_view

KINDS = {SEARCH: "search", AI: "AI"}
SENT_HELP = "Sessions that came from it, without clicks on ads"


@dashboard_view("Crawlers")
def crawlers(board: Dashboard) -> HttpResponseBase:
    found, chosen = Crawlers(board.selection), BY_NAME.get(board.request.GET.get("of", ""))
    operators = found.operators()
    totals = {
        kind: {
            name: sum(row[name] or 0 for row in operators if row["kind"] == kind)
            for name in ("reads", "sessions")
        }
        for kind in KINDS
    }
    return board.show(
        "dashboard/crawlers.html",
        is_outdated=not is_current(board.site),
        totals=totals,
        chosen=chosen,
        operators=_operators(board, operators),
        pages=_pages(board, found, chosen),
    )


def _operators(board: Dashboard, rows: list[dict]) -> Table:
    columns = [
        Column("name", "Who", template="dashboard/cells/operator.html"),
        Column("kind", "Kind", visible=False),
        Column("reads", "Reads", "number", help="Requests for pages that were served"),
        Column("pages", "Pages", "number", help="Different pages among those"),
        Column("errors", "Errors", "number", help="Requests for pages that were refused or failed"),
        Column("sessions", "Sessions sent", "number", help=SENT_HELP),
        Column("reads_per_session", "Reads per session", "number"),
        Column("last", "Last seen", "date"),
    ]
    empty = "No known crawler read a page in this period, and none sent a visitor."
    return board.table("crawlers", rows, columns, sort="-reads", size=12, empty=empty)


def _pages(board: Dashboard, found: Crawlers, chosen: Operator | None) -> Table:
    columns = [board.url_column()]
    for kind, word in KINDS.items():
        if chosen is None or chosen.kind == kind:
            who = chosen.name if chosen else word
            columns += [
                Column(f"{kind}_reads", f"Reads by {who}", "number"),
                Column(
                    f"{kind}_sessions", f"Sessions from {who}", "number", help="That began here"
                ),
            ]
    columns.append(Column("last", "Last read", "date"))
    return board.table("crawled-pages", found.pages(chosen), columns, search=["url"])
