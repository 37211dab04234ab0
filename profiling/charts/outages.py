"""Marking outages on a chart of traffic."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from profiling import wording
from profiling.charts.base import Chart
from profiling.core.pages.outages import Outage
from profiling.queries.period import Period

RED = "var(--bad)"


def with_outages(chart: Chart, outages: Sequence[Outage], period: Period, link: str) -> Chart:
    """A mark above the day or the hour in which each began, which leads to `link`."""
    if not outages:
        return chart
    is_hourly = len(chart.traces[0]["x"]) > len(period.logged_days)
    texts: dict[str, list[str]] = defaultdict(list)
    for outage in outages:
        began = outage.began.astimezone(period.zone)
        shown = max(began, period.start)
        place = f"{shown:%Y-%m-%d %H:00}" if is_hourly else f"{shown:%Y-%m-%d}"
        texts[place].append(f"{wording.minutes(outage.seconds)} from {began:%H:%M}")
    marks = {
        "type": "scatter",
        "mode": "markers",
        "name": "Outage",
        "x": list(texts),
        "y": [1] * len(texts),
        "yaxis": "y2",
        "text": [", ".join(own) for own in texts.values()],
        "hovertemplate": "%{text}",
        "marker": {"color": RED, "symbol": "triangle-down", "size": 13},
        "cliponaxis": False,
        "links": [link] * len(texts),
    }
    strip = {"domain": [0.94, 1], "range": [0, 2], "visible": False, "fixedrange": True}
    layout = {"yaxis": chart.layout["yaxis"] | {"domain": [0, 0.94]}, "yaxis2": strip}
    return replace(
        chart,
        label=f"{chart.label}, with {wording.counted(outages, 'outage')}",
        traces=[*chart.traces, marks],
        layout=chart.layout | layout,
    )
