"""UNC on generated or uploaded points. Nothing is stored."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponseBase

from profiling.core.errors import InputError
from profiling.core.hunc.points.reading import MOST_BYTES, PointTable, read_points
from profiling.core.hunc.points.settings import PointSettings
from profiling.core.synthetic.points import NoisyClusters, noisy_clusters
from profiling.exports.download import csv_response
from profiling.forms.points import PointsForm
from profiling.views.common.columns import Column
from profiling.views.common.rendering import show
from profiling.views.common.tables import Table

if TYPE_CHECKING:
    from profiling.core.hunc.points.clustering import Clusters

NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")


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
            context |= _results(request, table, made, settings)
        except InputError as error:
            form.add_error(None, str(error))
    return show(request, "runs/points.html", context)


def _points(form: PointsForm, seed: int) -> tuple[PointTable, NoisyClusters | None]:
    given = form.cleaned_data
    if given["file"]:
        return read_points(given["file"].read(MOST_BYTES + 1), form.column_names()), None
    made = noisy_clusters(given["clusters"], given["count"], given["noise"] / 100, seed=seed)
    return PointTable.of(["x", "y"], made.points), made


def _labelled(table: PointTable, settings: PointSettings) -> HttpResponseBase:
    from profiling.core.hunc.points.clustering import cluster_points  # scipy is slow to import

    numbers = (cluster_points(table.points, settings).labels + 1).tolist()
    by_row = dict(zip(table.used, numbers, strict=True))
    labelled = ([*map(_kept, cells), by_row.get(n) or None] for n, cells in enumerate(table.rows))
    return csv_response("clusters.csv", [*table.header, "cluster"], labelled)


def _kept(cell: object) -> object:
    """A negative number must not be escaped as a text that starts like a formula would be."""
    return Decimal(cell) if isinstance(cell, str) and NEGATIVE.fullmatch(cell) else cell


def _results(
    request: HttpRequest, table: PointTable, made: NoisyClusters | None, settings: PointSettings
) -> dict[str, Any]:
    from profiling.charts import points as charts  # scipy is slow to import
    from profiling.core.evaluation.points import run_contest

    planted = len(made.centres) if made else 0
    contest = run_contest(table.points, settings, planted)
    found = contest.clusters
    answers = [
        {
            "method": method,
            "chart": charts.answer_chart(contest, method, table.names),
            "found": made and made.found(answer.centres),
        }
        for method, answer in contest.answers.items()
    ]
    return {
        "points": table,
        "planted": planted,
        "is_scaled": bool((found.units != 1).any()),
        "outliers": float((found.labels < 0).mean()),
        "drawn": len(contest.sample),
        "population": charts.population(contest, table.names),
        "answers": answers,
        "clusters": _cluster_table(request, found, table.names),
    }


def _cluster_table(request: HttpRequest, found: Clusters, names: list[str]) -> Table:
    axes = [Column(f"axis{number}", name, "precise") for number, name in enumerate(names)]
    rows = [
        {
            "number": label + 1,
            "colour": label,
            "members": int((found.labels == label).sum()),
            "deviation": float(found.scales[label] ** 0.5),
            "radius": float(found.radii[label]),
        }
        | {axis.key: value for axis, value in zip(axes, centre, strict=True)}
        for label, centre in enumerate(found.centres.tolist())
    ]
    columns = [
        Column("number", "Cluster", template="runs/cluster_cell.html"),
        Column("members", "Inliers", "number"),
        *axes,
        Column("deviation", "Standard deviation", "precise"),
        Column("radius", "Inlier radius", "precise"),
    ]
    return Table(request, "clusters", rows, columns, size=len(rows) or 1, is_posted=True)
