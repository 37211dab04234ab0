from collections.abc import Sequence

from profiling.charts.base import Chart, axis
from profiling.charts.marks import url_label, url_text
from profiling.models.recommendations import Association

MATRIX_PAGES = 12
SHADES = {"colorscale": [[0, "var(--line)"], [1, "var(--accent)"]], "cmin": 0, "cmax": 1}


def here_and_site_wide(pairs: Sequence[Association]) -> Chart:
    def points(name: str, only_here: bool, colour: str) -> dict[str, object]:
        shown = [pair for pair in pairs if pair.only_here == only_here]
        return {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": [pair.site_confidence for pair in shown],
            "y": [pair.confidence for pair in shown],
            "customdata": [
                [url_text(pair.source, 50), url_text(pair.target, 50), pair.profile.title]
                for pair in shown
            ],
            "marker": {"color": colour, "size": 9, "opacity": 0.75},
            "hovertemplate": "%{customdata[0]} ⇒ %{customdata[1]}<br>%{y:.0%} in %{customdata[2]}"
            "<br>%{x:.0%} site-wide<extra></extra>",
        }

    shares = {"tickformat": ".0%", "range": [0, 1.05]}
    diagonal = {"type": "line", "x0": 0, "y0": 0, "x1": 1, "y1": 1}
    return Chart(
        "The confidence of each pair in its profile, against its confidence over the whole site",
        [
            points("Also elsewhere", False, "var(--muted)"),
            points("Only here", True, "var(--accent)"),
        ],
        {
            "xaxis": axis("Site-wide", **shares),
            "yaxis": axis("In the profile", **shares),
            "shapes": [diagonal | {"line": {"color": "var(--muted)", "dash": "dot", "width": 1}}],
            "hovermode": "closest",
            "showlegend": True,
        },
    )


def matrix(pairs: Sequence[Association]) -> Chart:
    """Of one profile's pairs. It has no colour bar, for which Plotly needs an inline style."""
    urls = list(dict.fromkeys(url for pair in pairs for url in (pair.source, pair.target)))
    places = {url: place for place, url in enumerate(urls[:MATRIX_PAGES], 1)}
    cells = [
        (row, column, pair.support)
        for pair in pairs
        for row, column in ((pair.source, pair.target), (pair.target, pair.source))
        if row in places and column in places
    ]
    rows, columns, supports = zip(*cells, strict=True)
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": [places[url] for url in columns],
        "y": [places[url] for url in rows],
        "customdata": [[url_text(a, 50), url_text(b, 50), share] for a, b, share in cells],
        "marker": {"symbol": "square", "size": 18, "color": supports, **SHADES},
        "hovertemplate": "%{customdata[2]:.0%} open both<br>%{customdata[0]}<br>%{customdata[1]}"
        "<extra></extra>",
    }
    grid = {"tickvals": list(places.values()), "showgrid": True}
    labels = [f"{url_label(url, 30)}  {place}" for url, place in places.items()]
    return Chart(
        "The share of the profile's sessions that open both pages of each pair",
        [trace],
        {
            "xaxis": grid | {"range": [0.4, len(places) + 0.6]},
            "yaxis": grid | {"range": [len(places) + 0.6, 0.4], "ticktext": labels},
            "hovermode": "closest",
        },
    )
