"""What changed, the profiles' shares over time, and the profiles as of any day."""

from datetime import date
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from profiling.charts.base import Chart
from profiling.charts.trends import shares_chart, smoothed_shares
from profiling.exports.download import csv_response
from profiling.forms.trends import AsOfForm, MemoryForm
from profiling.models.jobs import Job
from profiling.models.runs import Run
from profiling.models.sites import Site
from profiling.queries import trends as tracked
from profiling.queries.changes import DAYS_TO_JUDGE, ListedChange, recent_changes, site_changes
from profiling.queries.jobs import latest_job
from profiling.queries.period import Period
from profiling.queries.runs import chosen_run
from profiling.services.trends.memory import set_memory
from profiling.views.common.access import owner_view, site_view
from profiling.views.common.rendering import link, period_of, show
from profiling.views.common.tables import Column, Table

MOST_LINES = 16
CHANGE_COLUMNS = [
    Column("kind", "Change", template="trends/kind.html"),
    Column("sentence", "What happened", template="trends/sentence.html", order="name"),
    Column("since", "Began", "date"),
    Column("day", "Noticed", "date"),
]
CHANGE_FIGURES = [  # on the page the sentence has them
    Column("number", "Id", "number"),
    Column("name", "Profile"),
    Column("share_before", "Share before", "percent"),
    Column("share_after", "Share after", "percent"),
    Column("daily_before", "Sessions a day before", "decimal"),
    Column("daily_after", "Sessions a day after", "decimal"),
]


@site_view
def trends(request: HttpRequest, site: Site) -> HttpResponseBase:
    period, run = period_of(request, site), chosen_run(site, request.GET.get("run"))
    if request.GET.get("export") == "shares":
        shares = tracked.daily_shares(site, period.first, period.last, run)
        header = ["Day", "Id", "Profile", "Sessions", "Share"]
        return csv_response(f"{site.slug}-shares.csv", header, shares)
    changes = recent_changes(site, period.first, period.last, run)
    columns = CHANGE_COLUMNS + (CHANGE_FIGURES if "export" in request.GET else [])
    days_known = site.tracked_days.count()
    context = {
        "job": latest_job(site, Job.Kind.TRACK),
        "days_known": days_known,
        "too_early": days_known < DAYS_TO_JUDGE,
        "changes": Table(request, "changes", changes, columns, size=10),
        "other_changes": site_changes(site).count() - len(changes),
        "memory": MemoryForm(initial={"memory_days": tracked.memory_days(site)}),
        **_shares(request, site, period, run, changes),
        **_profiles(request, site, _as_of(request, period), run),
    }
    return show(request, site, "trends/trends.html", context)


@require_POST
@owner_view
def change_memory(request: HttpRequest, site: Site) -> HttpResponseBase:
    form = MemoryForm(request.POST)
    if form.is_valid():
        set_memory(site, form.cleaned_data["memory_days"])
        messages.success(request, "Saved. The tracker is learning the site's history again.")
    else:
        messages.error(request, "The memory must be a whole number of days from 1 to 365.")
    return redirect(link(request, "trends", site.slug))


def _shares(
    request: HttpRequest, site: Site, period: Period, run: Run | None, changes: list[ListedChange]
) -> dict[str, Chart | bool]:
    """The profiles that changed come first, then the largest."""
    days, counts = tracked.daily_counts(site, period.first, period.last)
    known = tracked.identities(site, period.first, period.last, run)
    changed = {change.number for change in changes}
    numbers = sorted(
        counts.keys() & known.keys(), key=lambda n: (n not in changed, -sum(counts[n]), n)
    )
    del numbers[MOST_LINES:]
    if not numbers:
        return {}
    smooth = request.GET.get("by", "week" if len(days) > 21 else "day") == "week"
    shares = smoothed_shares(days, [counts[number] for number in numbers], 3 if smooth else 0)
    return {"chart": shares_chart(days, [known[n] for n in numbers], shares), "smooth": smooth}


def _as_of(request: HttpRequest, period: Period) -> date:
    form = AsOfForm(request.GET)
    if not form.is_valid():
        messages.warning(request, "A date must be written like 2026-03-31.")
    return form.cleaned_data.get("on") or period.last


def _profiles(request: HttpRequest, site: Site, asked: date, run: Run | None) -> dict[str, Any]:
    day = tracked.tracked_days(site, last=asked).values_list("day", flat=True).last()
    rows = []
    if day:
        known, shares = tracked.identities(site, day, day, run), tracked.weekly_shares(site, day)
        rows = [
            {"profile": each, "pages": " ".join(each.pages), "share": shares.get(each.number, 0)}
            for each in known.values()
            if each.is_current
        ]
    columns = [
        Column("profile__number", "Id", "number", help="It keeps this number for life."),
        Column("profile", "Profile", "profile", template="trends/profile_cell.html"),
        Column("pages", "Main pages", template="trends/pages.html"),
        Column("share", "Recent share", "bar", help="Of the last seven logged days."),
    ]
    empty = "No profiles on this day. Try a later one."
    table = Table(
        request,
        "profiles",
        rows,
        columns,
        sort="-share",
        search=["pages", "profile__title"],
        empty=empty,
    )
    return {"as_of": day or asked, "profiles": table}
