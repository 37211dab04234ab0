"""Plotly figures as plain data: `plotly.graph_objects` would cost more than the rest of a page.

The theme is applied in the browser (charts.js), where `var(--name)` colours follow light and dark.
"""

import html
import math
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from django.utils.text import Truncator

from profiling.models.runs import PALETTE_SIZE

# Plotly reads a subset of HTML, links included, in the strings under these keys.
TEXT_KEYS = frozenset(
    {"x", "y", "text", "name", "label", "labels", "hovertext", "customdata"}
    | {"ticktext", "tickvals", "categoryarray"}
)


@dataclass(frozen=True)
class Chart:
    """`label` says what the chart shows to someone who cannot see it.

    Text is given raw. A trace may have `links`, an address for each point, opened by a click.
    """

    label: str
    traces: list[dict[str, Any]]
    layout: dict[str, Any] = field(default_factory=dict)
    size: Literal["small", "medium", "large"] = "medium"

    def linked(self, links: list[str]) -> "Chart":
        """With these addresses for the points of every trace."""
        return replace(self, traces=[trace | {"links": links} for trace in self.traces])

    @property
    def figure(self) -> dict[str, Any]:
        return {"data": _plain(self.traces), "layout": _plain(self.layout)}


def swatch(index: int | None) -> str:
    """The CSS class and variable of a palette index; None is the grey of "no profile"."""
    return "c-none" if index is None else f"c{index % PALETTE_SIZE}"


def colour(index: int | None) -> str:
    return f"var(--{swatch(index)})"


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}, **more}


def short_name(title: str, limit: int) -> str:
    """Of a profile. Unlike a URL, a name says most at its start."""
    return Truncator(title).chars(limit)


def _plain(value: Any, is_text: bool = False) -> Any:
    if isinstance(value, str):
        return html.escape(value, quote=False).replace("\n", "<br>") if is_text else value
    if isinstance(value, float):
        return value if math.isfinite(value) else None  # JSON has no NaN
    if isinstance(value, dict):
        return {key: _plain(item, key in TEXT_KEYS) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item, is_text) for item in value]
    return _plain(value.tolist(), is_text) if hasattr(value, "tolist") else value
