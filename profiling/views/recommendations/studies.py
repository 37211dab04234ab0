"""Which study a page shows, and asking for another."""

from dataclasses import dataclass

from django.http import HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from profiling.models.jobs import Job
from profiling.models.recommendations import PeriodWork, Study
from profiling.models.sites import Site
from profiling.queries.jobs import latest_job
from profiling.queries.period import DAY, Period
from profiling.queries.recommendations import asked_study, live_study
from profiling.queries.runs import chosen_run
from profiling.queries.sessions import days_between
from profiling.services.recommendations.studies import request_study
from profiling.views.common.access import owner_view
from profiling.views.common.cells import Column
from profiling.views.common.rendering import RANGE, link, period_of


@dataclass(frozen=True)
class Shown:
    """The study that the address asks for or, while there is none, the live one."""

    study: Study | None
    job: Job | None = None  # that makes the study asked for
    missing: Period | None = None  # the days asked for, if `study` is not of them


def shown_live(site: Site) -> Shown:
    live = live_study(site)
    return Shown(live) if live else Shown(None, latest_job(site, Job.Kind.RECOMMEND))


def shown_study(request: HttpRequest, site: Site) -> Shown:
    shown = shown_live(site)
    if (live := shown.study) is None:
        return shown
    period = chosen_days(request, site, live)
    run = chosen_run(site, request.GET.get("run"))
    is_live_run = not request.GET.get("run") or run is None or run.pk == live.run_id
    if _is_whole(live, period) and is_live_run:
        return shown
    asked = asked_study(site, period.first, period.last, run)
    if asked and asked.finished:
        return Shown(asked)
    return Shown(live, asked.job if asked else None, period)


def quoted_study(request: HttpRequest, site: Site) -> Study | None:
    """For a card on another page: the study that its link leads to, if that is made yet."""
    return shown_study(request, site).study if _has_range(request) else live_study(site)


def chosen_days(request: HttpRequest, site: Site, usual: PeriodWork | None) -> Period:
    """The logged days of the range in the address. Without one, the picker shows `usual`."""
    period = period_of(request, site)
    if usual and not _has_range(request):
        period = vars(request)["period"] = period.between(usual.first_day, usual.last_day)
        return period
    return period.logged or period


def _has_range(request: HttpRequest) -> bool:
    return any(request.GET.get(key) for key in RANGE)


def _is_whole(live: Study, period: Period) -> bool:
    """Whether the days are the live study's, but for any before the first session."""
    if period.last != live.last_day or period.first > live.first_day:
        return False
    earlier = days_between(live.site, period.first, live.first_day - DAY)
    return not earlier.filter(sessions__gt=0).exists()


def page_column(request: HttpRequest, site: Site, key: str, title: str) -> Column:
    def href(row: object) -> str:
        return link(request, "page", site.slug, url=getattr(row, key))

    return Column(key, title, "url", href=href)


@require_POST
@owner_view
def start(request: HttpRequest, site: Site) -> HttpResponseBase:
    period = chosen_days(request, site, live_study(site))
    request_study(site, period.first, period.last, chosen_run(site, request.GET.get("run")))
    return HttpResponseClientRefresh()
