"""Who was set aside as a robot and why, and the owner's last word on it."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from profiling.core.errors import InputError
from profiling.core.sessions.outcomes import Reason
from profiling.core.sessions.rules import NO_AGENT, Rules
from profiling.forms.rules import OverruleForm, ReasonForm
from profiling.models.sites import Site
from profiling.queries.period import Period
from profiling.queries.robots import agent_rows, reason_totals
from profiling.queries.uploads import site_rules
from profiling.services.intake import rules as rule_changes
from profiling.views.common.access import owner_view, site_view
from profiling.views.common.rendering import period_of, show
from profiling.views.common.tables import Column, Table


@site_view
def robots(request: Any, site: Site) -> HttpResponseBase:
    period, rules = period_of(request, site), site_rules(site)
    people = request.GET.get("agents") == "people"
    overruled = [(agent, "People") for agent in rules.people_agents]
    context = {
        "has_logs": site.days.exists(),
        "people": people,
        "reasons": _reasons(request, site, period, rules),
        "agents": _agents(request, site, period, people),
        "overruled": overruled + [(agent, "Robot") for agent in rules.robot_agents],
    }
    return show(request, site, "uploads/robots.html", context)


@owner_view
@require_POST
def overrule(request: HttpRequest, site: Site) -> HttpResponseBase:
    form = OverruleForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest("Say whether the user agent is a person's or a robot's.")
    agent = form.cleaned_data["agent"]
    return _change(request, site, lambda: rule_changes.overrule(site, agent, form.is_robot))


@owner_view
@require_POST
def use_reason(request: HttpRequest, site: Site) -> HttpResponseBase:
    form = ReasonForm(request.POST)
    if not form.is_valid():
        return HttpResponseBadRequest("There is no such reason.")
    reason, used = form.cleaned_data["reason"], form.cleaned_data["used"]
    return _change(request, site, lambda: rule_changes.use_reason(site, reason, used))


def _change(request: HttpRequest, site: Site, change: Callable[[], None]) -> HttpResponseBase:
    try:
        change()
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "Saved. The sessions are being rebuilt from the stored logs.")
    return redirect(f"{reverse('robots', args=[site.slug])}?{request.GET.urlencode()}".rstrip("?"))


def _reasons(request: Any, site: Site, period: Period, rules: Rules) -> Table:
    totals = dict(reason_totals(site, period.first, period.last))
    rows = [
        {
            "key": reason.key,
            "label": reason.label,
            "why": reason.explanation,
            "requests": totals.get(reason, 0),
            "share": totals.get(reason, 0) / max(sum(totals.values()), 1),
            "is_off": reason.key in rules.ignored_reasons,
        }
        for reason in Reason
        if reason in totals or reason.key in rules.ignored_reasons
    ]
    columns = [
        Column("label", "Reason", template="uploads/reason_cell.html"),
        Column("requests", "Requests", "number"),
        Column("share", "Share", "bar", help="Of the requests of robots"),
    ]
    if request.is_owner:
        columns.append(Column("key", "", template="uploads/reason_switch.html", export=False))
    return Table(request, "reasons", rows, columns, "-requests", empty="No robots in this period.")


def _agents(request: Any, site: Site, period: Period, people: bool) -> Table:
    rows = [
        row._asdict() | {"agent": row.agent or NO_AGENT, "reason": row.reason and row.reason.label}
        for row in agent_rows(site, period.first, period.last, robots=not people)
    ]
    columns = [
        Column("agent", "User agent", template="uploads/agent_cell.html"),
        *([] if people else [Column("reason", "Reason")]),
        Column("requests", "Requests", "number"),
        Column("visitors", "Visitors", "number", help="Each counts once a day"),
    ]
    if request.is_owner:
        columns.append(
            Column("agent", "", template="uploads/overrule.html", sortable=False, export=False)
        )
    return Table(request, "agents", rows, columns, "-requests", search=["agent"])
