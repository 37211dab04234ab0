"""A profile's sessions, and one session."""

from itertools import pairwise

from django.http import Http404, HttpResponseBase

from profiling.core.profiles import CORE_WEIGHT
from profiling.queries.behaviour import Behaviour, placing_of
from profiling.queries.sessions import find_session
from profiling.views.common.tables import Column
from profiling.views.dashboard.board import Dashboard, dashboard_view

FIT_HELP = f"How typical of the profile it is. Above {CORE_WEIGHT:.0%} it is a core session."


@dashboard_view("Sessions", needs_profiles=True)
def members(board: Dashboard, number: int) -> HttpResponseBase:
    share = board.share(number)
    columns = [
        Column(
            "time", "Began", "time", lambda row: board.link("session", row["visitor"], row["start"])
        ),
        board.url_column("First page", "entry"),
        board.url_column("Last page", "exit"),
        Column("views", "Page views", "number"),
        Column("seconds", "Length", "duration"),
    ]
    if share.profile:
        columns.append(Column("weight", "Fit", template="dashboard/cells/fit.html", help=FIT_HELP))
    sort = "-weight" if share.profile else "-time"
    table = board.table("sessions", Behaviour(share).members(), columns, sort=sort, size=25)
    return board.show("members", share=share, sessions=table)


@dashboard_view("Session")
def session(board: Dashboard, visitor: str, start: str) -> HttpResponseBase:
    found = find_session(board.site, int(visitor), int(start))
    if found is None:
        raise Http404("This site has no such session.")
    times = [time for time, _ in found.views]
    stays = [(later - time).total_seconds() for time, later in pairwise(times)]
    day = times[0].astimezone(board.site.zone).date()
    placing = placing_of(board.totals.under(board.run), day, int(visitor), int(start))
    share = board.share(placing["profile"]) if placing and board.shares else None
    weights = share.profile.urls if share and share.profile else {}
    rows = [
        {"step": step, "time": time, "url": url, "stay": stay, "usual": weights.get(url)}
        for step, ((time, url), stay) in enumerate(zip(found.views, [*stays, None], strict=True), 1)
    ]
    columns = [
        Column("step", "Step", "number"),
        board.url_column(),
        Column("time", "Opened", template="dashboard/cells/clock.html"),
        Column("stay", "Until the next", "duration"),
        Column("usual", "In its profile", "percent", help="The share of its sessions that open it"),
    ]
    return board.show(
        "session",
        found=found,
        began=times[0],
        seconds=sum(stays),
        share=share,
        placing=placing,
        views=board.table("views", rows, columns, sort="step", size=50),
    )
