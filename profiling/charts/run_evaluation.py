"""Charts that judge a run."""

from collections.abc import Callable
from typing import Any

from profiling.charts.base import Chart, axis, colour
from profiling.core.profiles import JOURNEY, LANDING
from profiling.models.runs import Profile

Rows = list[dict[str, Any]]


def fit_by_level(levels: Rows) -> Chart:
    bars = {
        "type": "bar",
        "x": [f"Level {row['level']}" for row in levels],
        "y": [row["fit"] for row in levels],
        "text": [f"{row['profiles']} profiles" for row in levels],
        "hovertemplate": "Fit %{y:.3f}<extra></extra>",
    }
    return Chart("Fit at each level", [bars], {"yaxis": axis("Fit")}, "small")


def later_fit(later: dict[str, Any]) -> Chart:
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": ["k-means", "These settings"],
        "x": [later["kmeans_fit"], later["fit"]],
        "texttemplate": "%{x:.3f}",
        "hoverinfo": "skip",
        "marker": {"color": [colour(None), colour(0)]},
    }
    return Chart("Fit on later sessions, beside k-means", [bars], {"xaxis": axis("Fit")}, "small")


def variance_by_size(leaves: list[Profile], href: Callable[[Profile], str]) -> Chart:
    dots = {
        "type": "scatter",
        "mode": "markers",
        "x": [leaf.sessions for leaf in leaves],
        "y": [leaf.variance for leaf in leaves],
        "text": [leaf.title for leaf in leaves],
        "links": [href(leaf) for leaf in leaves],
        "cliponaxis": False,
        "marker": {
            "size": 10,
            "color": [colour(leaf.colour) for leaf in leaves],
            "symbol": [_symbol(leaf) for leaf in leaves],
        },
        "hovertemplate": "%{text}<br>%{x:,} sessions, variance %{y:.3f}<extra></extra>",
    }
    layout = {
        "xaxis": axis("Sessions", type="log", dtick="D2", minorloglabels="complete"),
        "yaxis": axis("Variance", rangemode="tozero"),
    }
    return Chart("Each profile's variance against its size", [dots], layout)


def session_weights(weights: Rows, leaves: list[Profile]) -> Chart:
    counts = {row["profile"]: row["counts"] for row in weights}

    def bars(kind: str, name: str) -> dict[str, Any]:
        rows = (
            counts[leaf.number] for leaf in leaves if (leaf.kind == LANDING) == (kind == LANDING)
        )
        return _tenths([sum(tenth) for tenth in zip(*rows, strict=True)], name)

    traces = [bars(JOURNEY, "Journeys"), bars(LANDING, "Landings")]
    layout = {"xaxis": axis("Robust weight", dtick=0.1), "yaxis": axis("Sessions")}
    return Chart("How typical sessions are of their profiles", traces, layout)


def url_weights(counts: list[int]) -> Chart:
    shares = axis("Share of a profile's sessions", dtick=0.1, tickformat=".0%")
    layout = {"xaxis": shares, "yaxis": axis("Pages")}
    return Chart("The weights of pages in profiles", [_tenths(counts, "Pages")], layout)


def convergence(generations: Rows) -> Chart:
    def line(key: str, name: str, **more: Any) -> dict[str, Any]:
        x, y = ([row[column] for row in generations] for column in ("generation", key))
        return {"type": "scatter", "mode": "lines+markers", "x": x, "y": y, "name": name, **more}

    lines = [
        line("best", "Best fitness"),
        line("mean", "Mean fitness"),
        line("niches", "Niches", yaxis="y2", line={"dash": "dot", "color": colour(None)}),
    ]
    layout = {
        "hovermode": "x unified",
        "xaxis": axis("Generation"),
        "yaxis": axis("Fitness", rangemode="tozero"),
        "yaxis2": axis(
            "Niches",
            overlaying="y",
            tickmode="auto",
            side="right",
            rangemode="tozero",
            showgrid=False,
        ),
    }
    return Chart("Fitness and niches by generation", lines, layout)


def _tenths(counts: list[int], name: str) -> dict[str, Any]:
    middles = [(tenth + 0.5) / 10 for tenth in range(len(counts))]
    return {"type": "bar", "x": middles, "y": counts, "name": name, "hoverinfo": "y+name"}


def _symbol(leaf: Profile) -> str:
    return ("square" if leaf.kind == LANDING else "circle") + ("-open" if leaf.weak else "")
