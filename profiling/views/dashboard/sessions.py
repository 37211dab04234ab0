"""A profile's sessions, and one session."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from itertools import pairwise, zip_longest

from django.http import Http404, HttpResponseBase
from django.utils import timezone

from profiling.core.profiles import CORE_WEIGHT
from profiling.queries.behaviour import Behaviour, placing_of
from profiling.queries.sessions import find_session
from profiling.views.common.columns import Column
from profiling.views.common.tables import Table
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
    return board.show("dashboard/members.html", share=share, sessions=table)


@dashboard_view("Session")
def session(board: Dashboard, visitor: str, start: str) -> HttpResponseBase:
    found = find_session(board.site, int(visitor), int(start))
    if found is None:
        raise Http404("This site has no such session.")
    times = [time for time, _ in found.views]
    day = timezone.localdate(times[0])
    placing = placing_of(board.totals.under(board.run), day, int(visitor), int(start))
    share = board.share(placing["profile"]) if placing and board.shares else None
    return board.show(
        "dashboard/session.html",
        found=found,
        began=times[0],
        seconds=(times[-1] - times[0]).total_seconds(),
        share=share,
        placing=placing,
        views=_views(board, found.views, share.profile.urls if share and share.profile else {}),
    )


def _views(
    board: Dashboard, views: Sequence[tuple[datetime, str]], weights: Mapping[str, float]
) -> Table:
    stays = [(later - time).total_seconds() for (time, _), (later, _) in pairwise(views)]
    rows = [
        {"step": step, "time": time, "url": url, "stay": stay, "usual": weights.get(url)}
        for step, ((time, url), stay) in enumerate(zip_longest(views, stays), 1)
    ]
    columns = [
        Column("step", "Step", "number"),
        board.url_column(),
        Column("time", "Opened", template="dashboard/cells/clock.html"),
        Column("stay", "Until the next", "duration"),
        Column("usual", "In its profile", "percent", help="The share of its sessions that open it"),
    ]
    return board.table("views", rows, columns, sort="step", size=50)
