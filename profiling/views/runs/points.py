"""UNC on generated or uploaded points. Nothing is stored."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase

from profiling.core.errors import InputError
from profiling.core.hunc.points.reading import MOST_BYTES, PointTable, read_points
from profiling.core.hunc.points.settings import PointSettings
from profiling.core.synthetic.points import NoisyClusters, noisy_clusters
from profiling.exports.download import csv_response
from profiling.forms.points import PointsForm
from profiling.views.common.rendering import show


def points(request: HttpRequest) -> HttpResponseBase:
    usual = {name: field.initial for name, field in PointsForm().fields.items()}
    form = PointsForm(usual | request.POST.dict(), request.FILES)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        try:
            settings = PointSettings(**form.chosen())
            table, made = _points(form, settings.seed)
            if "download" in request.POST:
                return _labelled(table, settings)
            context |= _results(table, made, settings)
        except InputError as error:
            form.add_error(None, str(error))
    return show(request, None, "runs/points.html", context)


def _points(form: PointsForm, seed: int) -> tuple[PointTable, NoisyClusters | None]:
    given = form.cleaned_data
    if given["file"]:
        return read_points(given["file"].read(MOST_BYTES + 1), form.column_names()), None
    made = noisy_clusters(given["clusters"], given["count"], given["noise"] / 100, seed=seed)
    return PointTable(["x", "y"], made.points), made


def _labelled(table: PointTable, settings: PointSettings) -> HttpResponseBase:
    from profiling.core.hunc.points.clustering import cluster_points  # scipy is slow to import

    numbers = (cluster_points(table.points, settings).labels + 1).tolist()
    rows = zip(table.points.tolist(), numbers, strict=True)
    labelled = ([*point, number or None] for point, number in rows)
    return csv_response("clusters.csv", [*table.names, "cluster"], labelled)


def _results(
    table: PointTable, made: NoisyClusters | None, settings: PointSettings
) -> dict[str, Any]:
    from profiling.charts import points as charts  # scipy is slow to import
    from profiling.core.evaluation.points import run_contest

    planted = len(made.centres) if made else 0
    contest = run_contest(table.points, settings, planted)
    found = contest.clusters
    return {
        "table": table,
        "planted": planted,
        "is_scaled": bool((found.units != 1).any()),
        "outliers": float((found.labels < 0).mean()),
        "drawn": len(contest.sample),
        "population": charts.population(contest, table.names),
        "answers": [
            (
                method,
                charts.answer_chart(contest, method, table.names),
                made and made.found(a.centres),
            )
            for method, a in contest.answers.items()
        ],
        "clusters": [
            {
                "members": int((found.labels == label).sum()),
                "centre": [f"{value:.6g}" for value in centre],
                "deviation": f"{found.scales[label] ** 0.5:.3g}",
                "radius": f"{found.radii[label]:.3g}",
            }
            for label, centre in enumerate(found.centres)
        ],
    }
