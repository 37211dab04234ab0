from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from profiling.charts import runs as charts
from profiling.models.jobs import Job
from profiling.models.runs import Profile, Run
from profiling.models.sites import Site
from profiling.queries.jobs import latest_job
from profiling.queries.runs import is_stale, named_run
from profiling.services.runs.requesting import request_evaluation
from profiling.views.common.access import owner_view, site_view
from profiling.views.common.rendering import link, show
from profiling.views.common.tables import Column, Table

LEVEL_COLUMNS = [
    Column("level", "Level", "number"),
    Column("profiles", "Profiles", "number", help="When the tree is cut at this level"),
    Column("fit", "Fit", "decimal", help="Higher is better"),
    Column("variance", "Variance", "decimal", help="Lower is tighter"),
]


@site_view
def evaluation(request: HttpRequest, site: Site, run_id: int) -> HttpResponseBase:
    run = named_run(site, str(run_id))
    job = latest_job(site, Job.Kind.EVALUATE_RUN, run.pk)
    context = {
        "run": run,
        "job": job if job and job.state != Job.State.DONE else None,
        "is_stale": is_stale(run),
        **(_results(request, run) if run.evaluation else {}),
    }
    return show(request, site, "runs/evaluation.html", context)


@owner_view
@require_POST
def start(request: HttpRequest, site: Site, run_id: int) -> HttpResponseBase:
    request_evaluation(get_object_or_404(site.runs.finished(), pk=run_id))
    return redirect("run-evaluation", site.slug, run_id)


def _results(request: HttpRequest, run: Run) -> dict[str, Any]:
    def href(profile: Profile) -> str:
        return link(request, "profile", run.site.slug, run.pk, profile.number)

    measured: Any = run.evaluation
    leaves = list(run.profiles.filter(is_leaf=True).defer("urls", "prototypes"))
    return {
        "measured": measured,
        "levels": Table(request, "levels", measured["levels"], LEVEL_COLUMNS, empty="No profiles."),
        "level_chart": charts.fit_by_level(measured["levels"]),
        "later_chart": measured["later"] and charts.later_fit(measured["later"]),
        "variance_chart": charts.variance_by_size(leaves, href),
        "weight_chart": charts.session_weights(measured["weights"], leaves),
        "url_chart": charts.url_weights(measured["url_weights"]),
        "convergence_chart": charts.convergence(measured["convergence"]),
    }
