from typing import Any

from profiling.charts.base import Chart, axis, colour
from profiling.core.estimates import Estimate
from profiling.core.recommendations.settings import LEARNED, LIST_LENGTHS, METHODS


def by_list_length(scores: list[dict[str, Any]], measure: str, title: str) -> Chart:
    def line(index: int, method: str) -> dict[str, Any]:
        found = [Estimate(*score[measure]) for score in scores if score["method"] == method]
        trace = {
            "type": "scatter",
            "mode": "lines+markers",
            "name": METHODS[method],
            "x": LIST_LENGTHS,
            "y": [each.value for each in found],
            "line": {"color": colour(index), "width": 3 if method == LEARNED else 1.5},
            "hovertemplate": "%{y:.3f}",
        }
        above = [each.high - each.value for each in found]
        below = [each.value - each.low for each in found]
        interval = {"array": above, "arrayminus": below, "thickness": 1, "color": colour(index)}
        return trace | {"error_y": interval}

    return Chart(
        f"{title} of each method by the length of its list, with 95% intervals",
        [line(index, method) for index, method in enumerate(METHODS)],
        {
            "xaxis": axis("Pages in the list", tickvals=LIST_LENGTHS),
            "yaxis": axis(title, rangemode="tozero"),
        },
        size="large",
    )
