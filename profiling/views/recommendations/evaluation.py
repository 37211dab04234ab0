from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from profiling.charts.recommendation_evaluation import by_list_length
from profiling.core.estimates import Estimate
from profiling.core.recommendations.settings import LEARNED, LIST_LENGTHS, METHODS, USUAL_LENGTH
from profiling.models.sites import Site
from profiling.queries.recommendations import live_study
from profiling.queries.runs import period_digest
from profiling.services.recommendations.studies import request_evaluation
from profiling.views.common.access import owner_view, site_view
from profiling.views.common.rendering import link, show
from profiling.views.common.tables import Column, Table
from profiling.views.recommendations.studies import chosen_days

MEASURES = {
    "hit_rate": ("Hit rate", "How often the next page was on the list"),
    "mrr": ("MRR", "1 if the next page came first on the list, ½ if second, and so on"),
    "precision": ("Precision", "The share of the list that the visitor went on to open"),
    "coverage": ("Coverage", "The share of the rest of the session that was on the list"),
    "f1": ("F1", "Precision and coverage in one figure"),
}


@site_view
def evaluation(request: HttpRequest, site: Site) -> HttpResponseBase:
    evaluations = site.recommendation_evaluations.select_related("job")
    period = chosen_days(request, site, evaluations.last() or live_study(site))
    found = evaluations.filter(first_day=period.first, last_day=period.last).last()
    context: dict[str, Any] = {"period": period, "evaluation": found}
    if found and found.result:
        digest = period_digest(site, found.first_day, found.last_day)
        context |= {"result": found.result, "is_stale": found.digest != digest}
        if "scores" in found.result:
            context |= _scores(request, found.result)
    return show(request, site, "recommendations/evaluation.html", context)


@require_POST
@owner_view
def start(request: HttpRequest, site: Site) -> HttpResponseBase:
    period = chosen_days(request, site, live_study(site))
    request_evaluation(site, period.first, period.last)
    days = {"period": None, "from": period.first, "to": period.last}
    return redirect(link(request, "recommendation-evaluation", site.slug, **days))


def _scores(request: HttpRequest, result: dict[str, Any]) -> dict[str, Any]:
    lengths = {str(length): length for length in LIST_LENGTHS}
    length = lengths.get(request.GET.get("length", ""), USUAL_LENGTH)
    measure = asked if (asked := request.GET.get("measure", "")) in MEASURES else "hit_rate"
    rows = [
        {"method": METHODS[score["method"]]} | {key: Estimate(*score[key]) for key in MEASURES}
        for score in result["scores"]
        if score["length"] == length
    ]
    columns = [Column("method", "Method"), *(_figures(key, *MEASURES[key]) for key in MEASURES)]
    kinds = [{"kind": kind, "adds": Estimate(*adds)} for kind, adds in result["evidence"]]
    adds = _figures("adds", "MRR lost without it", f"For a list of {USUAL_LENGTH}")
    usual = {each["method"]: each for each in result["scores"] if each["length"] == USUAL_LENGTH}
    return {
        "table": Table(request, "scores", rows, columns, sort="-mrr"),
        "kinds": Table(request, "evidence", kinds, [Column("kind", "Evidence"), adds], "-adds"),
        "chart": by_list_length(result["scores"], measure, MEASURES[measure][0]),
        "measures": {key: title for key, (title, _) in MEASURES.items()},
        "lengths": LIST_LENGTHS,
        "picked": {"measure": measure, "length": length},
        "lead": Estimate(*result["lead"]),
        "ours": usual[LEARNED],
        "theirs": usual[result["rival"]],
        "rival": METHODS[result["rival"]],
    }


def _figures(key: str, title: str, explanation: str) -> Column:
    return Column(
        key, title, "decimal", template="recommendations/figure_cell.html", help=explanation
    )
