from collections.abc import Callable, Iterator
from typing import NamedTuple

from profiling.charts.base import Chart, axis, colour, short_name
from profiling.models.runs import Profile
from profiling.queries.run_comparison import Comparison

Href = Callable[[Profile], str]

MOST_BARS = 14
LEAST_CHANGE = 0.0005  # less is shown as 0.0 points
LONGEST_NAME = 40


class Bar(NamedTuple):
    profile: Profile
    change: float
    remark: str = ""


def share_changes(comparison: Comparison, href: Href) -> Chart | None:
    moved = [bar for bar in _bars(comparison) if abs(bar.change) >= LEAST_CHANGE]
    if not moved:
        return None
    largest = sorted(moved, key=lambda bar: -abs(bar.change))[:MOST_BARS]
    bars = sorted(largest, key=lambda bar: bar.change)
    names = [short_name(bar.profile.title, LONGEST_NAME) + bar.remark for bar in bars]
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": [100 * bar.change for bar in bars],
        "y": range(len(bars)),  # two profiles may have one name
        "customdata": names,
        "marker": {"color": [colour(bar.profile.colour) for bar in bars]},
        "links": [href(bar.profile) for bar in bars],
        "hovertemplate": "%{customdata}: %{x:+.1f} points<extra></extra>",
    }
    layout = {
        "xaxis": axis("Points of share", showgrid=True),
        "yaxis": {"tickvals": range(len(bars)), "ticktext": names, "showgrid": False},
    }
    return Chart("The profiles whose share changed most", [trace], layout, "large")


def _bars(comparison: Comparison) -> Iterator[Bar]:
    for pair in comparison.matched:
        yield Bar(pair.new, pair.change)
    for new in comparison.new:
        yield Bar(new.profile, new.profile.share, " (split off)" if new.relative else " (new)")
    for old in comparison.vanished:
        yield Bar(old.profile, -old.profile.share, " (merged)" if old.relative else " (vanished)")
