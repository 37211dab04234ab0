import textwrap
from collections.abc import Callable, Sequence

from profiling import wording
from profiling.charts.base import Chart, colour, short_name
from profiling.queries.outline import Line
from profiling.queries.profile_share import Share

CHARACTERS_ACROSS = 54


def columns(lines: Sequence[Line]) -> int:
    return max((line.depth + 1 for line in lines if line.share.sessions), default=1)


def icicle(lines: Sequence[Line], href: Callable[[Share], str]) -> Chart:
    """A box for each line of the outline, as tall as its sessions are many."""
    shown = [line for line in lines if line.share.sessions]
    shares = [line.share for line in shown]
    parents = [line.share.parent if line.depth else None for line in shown]
    width = CHARACTERS_ACROSS // columns(lines)
    trace = {
        "type": "icicle",
        "ids": [str(share.number) for share in shares],
        "parents": [str(parent.number) if parent else "" for parent in parents],
        "labels": [_label(share.title, width) for share in shares],
        "values": [share.sessions for share in shares],
        "hovertext": [short_name(share.title, 60) for share in shares],
        "customdata": [wording.percent(share.share) for share in shares],
        "hovertemplate": "%{hovertext}<br>%{value:,} sessions, %{customdata}<extra></extra>",
        "links": [href(share) for share in shares],
        "branchvalues": "total",
        "sort": False,
        "textposition": "middle left",
        "pathbar": {"visible": False},
        "leaf": {"opacity": 1},
        "textfont": {"color": "var(--text)", "size": 12},
        "marker": {
            "colors": [f"{colour(share.colour)} 55%" for share in shares],
            "line": {"color": "var(--surface)", "width": 2},
        },
    }
    layout = {"margin": dict.fromkeys("trbl", 0), "uniformtext": {"minsize": 11, "mode": "hide"}}
    return Chart("The profiles of the outline, each as tall as its share", [trace], layout, "large")


def _label(title: str, width: int) -> str:
    return textwrap.fill(title, width, max_lines=3, placeholder="…")
