"""Click paths: a column of pages for each of the first steps of a session."""

from typing import Any, NamedTuple

import polars as pl

from profiling.charts.base import Chart, colour
from profiling.charts.marks import url_label, url_text
from profiling.queries.paths import LEFT, NAMES, OTHER

LONGEST_LABEL, LONGEST_HOVER = 28, 80
UNSEEN = "rgba(0,0,0,0)"


class Stop(NamedTuple):
    column: int
    page: int
    name: str

    def colour(self, tint: str) -> str:
        return colour(None) if self.page in NAMES else tint


class Band(NamedTuple):
    source: Stop
    target: Stop
    sessions: int


def sankey(paths: pl.DataFrame, tint: str) -> Chart:
    rows = paths.select("click", "page", "source", "next", "target", "sessions").rows()
    bands = [
        Band(Stop(click - 1, page, source), Stop(click, following, target), sessions)
        for click, page, source, following, target, sessions in rows
    ]
    # From the top: pages in order of their widest band, the other pages, and those who left.
    stops = list(dict.fromkeys(stop for band in bands for stop in (band.source, band.target)))
    stops.sort(key=lambda stop: (stop.column, stop.page == LEFT, stop.page == OTHER))
    trace = {
        "type": "sankey",
        "arrangement": "fixed",
        "valueformat": ",d",
        "textfont": {"color": "var(--text)", "shadow": "none"},
        "node": _nodes(stops, tint),
        "link": _links(bands, stops, tint),
    }
    return Chart("The first pages of its sessions, step by step", [trace], size="large")


def _nodes(stops: list[Stop], tint: str) -> dict[str, Any]:
    """Plotly labels the last column on its left, over other labels, so an unseen one follows."""
    return {
        "label": [*(url_label(stop.name, LONGEST_LABEL) for stop in stops), ""],
        "customdata": [*(url_text(stop.name, LONGEST_HOVER) for stop in stops), ""],
        "color": [*(stop.colour(tint) for stop in stops), UNSEEN],
        "hovertemplate": "%{customdata}<br>%{value} sessions<extra></extra>",
        "align": "left",
        "sort": "input",
        "line": {"width": 0},
        "pad": 16,
        "thickness": 10,
    }


def _links(bands: list[Band], stops: list[Stop], tint: str) -> dict[str, Any]:
    links = sorted(
        (stops.index(source), stops.index(target), sessions, f"{target.colour(tint)} 32%")
        for source, target, sessions in bands
    )
    to_the_unseen_node = (len(stops) - 1, len(stops), 1e-6, UNSEEN)
    sources, targets, values, colours = zip(*links, to_the_unseen_node, strict=True)
    return {
        "source": sources,
        "target": targets,
        "value": values,
        "color": colours,
        "sort": "input",
        "hovertemplate": "%{source.label} → %{target.label}: %{value}<extra></extra>",
    }
