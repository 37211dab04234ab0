"""The figures of the TECNO-STREAMS paper: a row for each trend, along the stream."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from profiling.charts.base import Chart, axis, short_name

if TYPE_CHECKING:
    from profiling.core.evaluation.tracking import Grid, Hits

LONGEST_NAME = 28
MOST_ROWS_IN_MEDIUM = 16


@dataclass(frozen=True)
class TrendCharts:
    """Charts that share their axes."""

    names: list[str]
    positions: list[int]

    def hits(self, label: str, hits: Hits, least: int) -> Chart:
        """A mark wherever a profile reaches `least` percent; a faint one for a cross reaction."""
        own, best = np.array(hits["own"]), np.array(hits["any"])
        hover = "%{customdata}% after %{x:,} sessions"
        square = {"symbol": "square", "size": 5, "color": "var(--accent)"}
        crossed = self._marks(
            best * (best >= least) * (own < least), hover, square | {"color": "var(--line)"}
        )
        return self._chart(label, [self._marks(own * (own >= least), hover, square), crossed])

    def arrivals(self, grid: Grid) -> Chart:
        """Marks whose areas follow the number of sessions."""
        counts = np.array(grid)
        sizes = (2 + 7 * np.sqrt(counts[counts > 0] / max(counts.max(), 1))).round(1)
        dot = {"size": sizes, "color": "var(--muted)", "line": {"width": 0}, "opacity": 1}
        marks = self._marks(counts, "%{customdata} sessions up to %{x:,}", dot)
        return self._chart("When each trend's sessions were presented", [marks])

    def _marks(self, values: NDArray[Any], hover: str, marker: dict[str, Any]) -> dict[str, Any]:
        trends, columns = np.nonzero(values)
        return {
            "type": "scatter",
            "mode": "markers",
            "x": np.array(self.positions)[columns],
            "y": trends,
            "customdata": values[trends, columns],
            "marker": marker,
            "hovertemplate": f"{hover}<extra></extra>",
        }

    def _chart(self, label: str, traces: list[dict[str, Any]]) -> Chart:
        rows, end = len(self.names), self.positions[-1]
        layout = {
            "showlegend": False,
            "hovermode": "closest",
            "xaxis": axis("Sessions presented", range=[0, end * 1.01]),
            "yaxis": {
                "tickvals": range(rows),
                "ticktext": [short_name(name, LONGEST_NAME) for name in self.names],
                "tickfont": {"size": 10},
                "range": [-0.6, rows - 0.4],
                "zeroline": False,
                "showgrid": False,
            },
        }
        return Chart(
            label, traces, layout, size="large" if rows > MOST_ROWS_IN_MEDIUM else "medium"
        )
