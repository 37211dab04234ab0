"""What changed, the profiles' shares over time, and the profiles as of any day."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from profiling.charts.trends import shares_chart, smoothed_shares
from profiling.exports.download import csv_response
from profiling.forms.trends import AsOfForm, MemoryForm
from profiling.models.jobs import Job
from profiling.models.runs import Run
from profiling.models.sites import Site
from profiling.queries.changes import DAYS_TO_JUDGE, ListedChange, recent_changes, site_changes
from profiling.queries.identities import identities
from profiling.queries.jobs import latest_job
from profiling.queries.period import Period
from profiling.queries.runs import chosen_run
from profiling.queries.tracked_shares import daily_counts, daily_shares, weekly_shares
from profiling.queries.trends import memory_days, tracked_days
from profiling.services.trends.memory import set_memory
from profiling.views.common.access import owner_view, site_view
from profiling.views.common.addresses import asked_choice, asked_period, link
from profiling.views.common.columns import Column
from profiling.views.common.rendering import show
from profiling.views.common.tables import Table
from profiling.views.common.types import SiteRequest

MOST_LINES = 16
REACH = {"day": 0, "week": 3}  # the days on each side that a point of the chart takes in
MOST_DAYS_UNSMOOTHED = 21
CHANGE_COLUMNS = [
    Column("kind", "Change", template="trends/kind.html"),
    Column("sentence", "What happened", template="trends/sentence.html", order="name"),
    Column("since", "Began", "date"),
    Column("day", "Noticed", "date"),
    # On the page the sentence has these.
    Column("number", "Id", "number", visible=False),
    Column("name", "Profile", visible=False),
    Column("share_before", "Share before", "percent", visible=False),
    Column("share_after", "Share after", "percent", visible=False),
    Column("daily_before", "Sessions a day before", "decimal", visible=False),
    Column("daily_after", "Sessions a day after", "decimal", visible=False),
]
PROFILE_COLUMNS = [
    Column("profile__number", "Id", "number", help="It keeps this number for life."),
    Column("profile", "Profile", "profile", template="trends/profile_cell.html"),
    Column("pages", "Main pages", template="trends/pages.html"),
    Column("share", "Recent share", "bar", help="Of the last seven logged days."),
]


@site_view
def trends(request: SiteRequest, site: Site) -> HttpResponseBase:
    period, run = asked_period(request), chosen_run(site, request.GET.get("run"))
    if request.GET.get("export") == "shares":
        shares = daily_shares(site, period.first, period.last, run)
        header = ["Day", "Id", "Profile", "Sessions", "Share"]
        return csv_response(f"{site.slug}-shares.csv", header, shares)
    changes = recent_changes(site, period.first, period.last, run)
    days_known = site.tracked_days.count()
    context = {
        "period": period,
        "job": latest_job(site, Job.Kind.TRACK),
        "days_known": days_known,
        "too_early": days_known < DAYS_TO_JUDGE,
        "changes": Table(request, "changes", changes, CHANGE_COLUMNS, size=10),
        "other_changes": site_changes(site).count() - len(changes),
        "memory": MemoryForm(initial={"memory_days": memory_days(site)}),
        **_shares(request, site, period, run, changes),
        **_profiles(request, site, _as_of(request, period), run),
    }
    return show(request, "trends/trends.html", context)


@owner_view
@require_POST
def change_memory(request: SiteRequest, site: Site) -> HttpResponseBase:
    form = MemoryForm(request.POST)
    if form.is_valid():
        set_memory(site, form.cleaned_data["memory_days"])
        messages.success(request, "Saved. The tracker is learning the site's history again.")
    else:
        messages.error(request, "The memory must be a whole number of days from 1 to 365.")
    return redirect(link(request, "trends"))


def _shares(
    request: SiteRequest, site: Site, period: Period, run: Run | None, changes: list[ListedChange]
) -> dict[str, Any]:
    """The profiles that changed come first, then the largest."""
    days, counts = daily_counts(site, period.first, period.last)
    known = identities(site, period.first, period.last, run)
    changed = {change.number for change in changes}
    numbers = sorted(
        counts.keys() & known.keys(), key=lambda n: (n not in changed, -sum(counts[n]), n)
    )
    del numbers[MOST_LINES:]
    if not numbers:
        return {}
    by = asked_choice(request, "by", REACH, "week" if len(days) > MOST_DAYS_UNSMOOTHED else "day")
    shares = smoothed_shares(days, [counts[number] for number in numbers], REACH[by])
    return {"chart": shares_chart(days, [known[number] for number in numbers], shares), "by": by}


def _as_of(request: HttpRequest, period: Period) -> date:
    form = AsOfForm(request.GET)
    if not form.is_valid():
        messages.warning(request, "A date must be written like 2026-03-31.")
    return form.cleaned_data.get("on") or period.last


def _profiles(request: SiteRequest, site: Site, asked: date, run: Run | None) -> dict[str, Any]:
    day = tracked_days(site, last=asked).values_list("day", flat=True).last()
    rows = []
    if day:
        known, shares = identities(site, day, day, run), weekly_shares(site, day)
        rows = [
            {"profile": each, "pages": " ".join(each.pages), "share": shares.get(each.number, 0)}
            for each in known.values()
            if each.is_current
        ]
    search, empty = ["pages", "profile__title"], "No profiles on this day. Try a later one."
    table = Table(
        request, "profiles", rows, PROFILE_COLUMNS, sort="-share", search=search, empty=empty
    )
    return {"as_of": day or asked, "profiles": table}
