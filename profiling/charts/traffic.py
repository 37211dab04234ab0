"""Counts over time."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from profiling.charts.base import Chart, colour
from profiling.queries.period import Period

ACCENT = "var(--accent)"
HOURS = [f"{hour:02}:00" for hour in range(24)]
FEW_DAYS, MANY_DAYS = 8, 200

Counts = Sequence[float | None]


def day_chart(
    what: str, period: Period, counts: Counts, before: Counts = (), tint: str = ACCENT
) -> Chart:
    """`before` is the period before, drawn under the same days."""
    days = period.logged_days
    counts = [None if day in period.gaps else n for day, n in zip(days, counts, strict=True)]
    # A line would pass a day without logs off as a quiet one, and make a trend of two points.
    if None in counts or len(days) <= FEW_DAYS:
        traces = [_bars(what, days, counts, tint)]
    else:
        traces = [_line(what, days, counts, tint) | {"fill": "tozeroy", "fillcolor": f"{tint} 12%"}]
    if before:
        unlogged = [None] * (period.days - len(before))  # the logs may begin a little late
        traces.append(_yardstick("Period before", days, [*unlogged, *before]))
    return Chart(f"{what} on each day", traces, _layout(day_axis(days), counts, before))


def hourly_chart(period: Period, counts: Counts, tint: str = ACCENT) -> Chart:
    hours = [f"{day} {hour}" for day in period.logged_days for hour in HOURS]
    axis = {"type": "date", "tickformat": "%H:%M<br>%-d %b", "hoverformat": "%a %-d %b, %H:%M"}
    traces = [_bars("Sessions", hours, counts, tint)]
    return Chart("Sessions in each hour", traces, _layout(axis | {"nticks": 8}, counts))


def robots_chart(days: list[date], people: Counts, robots: Counts) -> Chart:
    traces = [
        _bars("Page views by people", days, people, ACCENT),
        _bars("Requests by robots", days, robots, colour(None)),
    ]
    layout = _layout(day_axis(days), people, robots) | {"barmode": "stack"}
    return Chart("People's page views and robots' requests on each day", traces, layout)


def time_of_day_chart(counts: Counts, expected: Sequence[float], tint: str) -> Chart:
    """`expected` is how the same sessions would fall if they kept the whole site's hours."""
    traces = [
        _bars("Sessions", HOURS, counts, tint),
        _yardstick("At the whole site's hours", HOURS, [round(n, 1) for n in expected]),
    ]
    axis = {"type": "category", "dtick": 4, "tickangle": 0}
    return Chart("Sessions by the hour in which they began", traces, _layout(axis, counts))


def _bars(name: str, x: Sequence[Any], y: Counts, tint: str) -> dict[str, Any]:
    edge = {"color": tint, "width": int(len(x) > MANY_DAYS)}  # or such thin bars fade away
    marker = {"color": f"{tint} 80%", "line": edge}
    return {"type": "bar", "name": name, "x": x, "y": y, "marker": marker}


def _line(name: str, x: Sequence[Any], y: Counts, tint: str, **style: object) -> dict[str, Any]:
    line = {"color": tint, "width": 2} | style
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": line}


def _yardstick(name: str, x: Sequence[Any], y: Counts) -> dict[str, Any]:
    return _line(name, x, y, "var(--text) 75%", width=1.8, dash="dot")


def day_axis(days: list[date]) -> dict[str, Any]:
    axis: dict[str, Any] = {"type": "date", "hoverformat": "%a %-d %b %Y", "nticks": 8}
    # By the time that they span: the days themselves may be few and far apart.
    is_long = bool(days) and (days[-1] - days[0]).days >= MANY_DAYS
    axis["tickformat"] = "%b %Y" if is_long else "%-d %b"
    if len(days) <= FEW_DAYS:  # or Plotly puts ticks between the days
        axis |= {"tickvals": days, "tickformat": "%-d %b %Y" if is_long else "%-d %b"}
    return axis


def _layout(x_axis: dict[str, Any], *series: Counts) -> dict[str, Any]:
    y_axis: dict[str, Any] = {"rangemode": "tozero", "tickformat": ",~r"}
    if max((count or 0 for counts in series for count in counts), default=0) < 6:
        y_axis["dtick"] = 1  # there are no half sessions
    return {"xaxis": x_axis, "yaxis": y_axis, "hovermode": "x unified", "bargap": 0.25}
