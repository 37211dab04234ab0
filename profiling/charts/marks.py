"""Word-sized graphics, as HTML and SVG that need no script and no inline style."""

from collections.abc import Sequence
from typing import Protocol

from django.templatetags.static import static
from django.utils.html import format_html

from profiling import wording
from profiling.charts.base import short_name, swatch
from profiling.queries.titles import shown_titles

LONGEST_URL, LONGEST_LISTED = 110, 60
WORTH_A_COLOUR = 0.01


class Coloured(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def colour(self) -> int | None: ...


def chip(profile: Coloured, href: str = "") -> str:
    mark = format_html('<span class="chip {}">{}</span>', swatch(profile.colour), profile.title)
    return format_html('<a href="{}">{}</a>', href, mark) if href else mark


def url(address: str) -> str:
    """With its page's title, if it has one."""
    if title := shown_titles().get(address):
        markup = '<span class="url titled"><bdi>{}</bdi> {}</span>'
        return format_html(markup, title, _address(address))
    return _address(address)


def url_label(address: str, limit: int) -> str:
    """For a chart, where there is room for only one of the title and the URL."""
    title = shown_titles().get(address)
    return short_name(title, limit) if title else wording.last_folders(address, limit)


def url_text(address: str, limit: int) -> str:
    """The title and the URL, where there can be no markup."""
    title, short = shown_titles().get(address), wording.shorten(address, limit)
    return f"{short_name(title, limit)} ({short})" if title else short


def url_list(addresses: Sequence[str]) -> str:
    return ", ".join(url_text(address, LONGEST_LISTED) for address in addresses)


def _address(address: str) -> str:
    short = wording.shorten(address, LONGEST_URL)
    if short == address:
        return format_html('<span class="url">{}</span>', address)
    return format_html('<span class="url" title="{}">{}</span>', address, short)


def bar(share: float | None, colour: int | None = None) -> str:
    return format_html(
        '<span class="bar {}"><svg aria-hidden="true"><rect width="{}" height="100%"/></svg>'
        "<span>{}</span></span>",
        _tint(colour),
        f"{share or 0:.1%}",
        wording.percent(share),
    )


def sparkline(values: Sequence[float], colour: int | None = None) -> str:
    if len(values) < 2:
        return ""
    top, step = max(values) or 1, 100 / (len(values) - 1)
    line = " ".join(f"{i * step:.1f},{23 - 22 * value / top:.1f}" for i, value in enumerate(values))
    return format_html(
        '<svg class="sparkline {0}" viewBox="0 0 100 24" preserveAspectRatio="none" '
        'aria-hidden="true"><polygon points="0,24 {1} 100,24"/><polyline points="{1}"/></svg>',
        _tint(colour),
        line,
    )


def change(ratio: float | None) -> str:
    """A relative change: 0.12 is 12% more."""
    return "" if ratio is None else _arrow(round(ratio, 3), wording.percent(abs(round(ratio, 3))))


def points(difference: float | None) -> str:
    """A change between two shares, in percentage points."""
    if difference is None:
        return ""
    return _arrow(round(difference, 3), f"{abs(difference) * 100:.1f} pt")


def _arrow(size: float, text: str) -> str:
    arrow = "↑" if size > 0 else "↓" if size < 0 else ""
    way = "flat" if abs(size) < WORTH_A_COLOUR else "up" if size > 0 else "down"
    return format_html('<span class="change {}">{} {}</span>', way, arrow, text)


def _tint(colour: int | None) -> str:
    return "" if colour is None else swatch(colour)


def icon(name: str) -> str:
    markup = '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>'
    return format_html(markup, static("profiling/icons.svg"), name)


def funnel(href: str) -> str:
    markup = (
        '<a class="narrow-to" href="{0}" title="{1}" aria-label="{1}" data-keeps-tables>{2}</a>'
    )
    return format_html(markup, href, "Only these sessions", icon("filter"))
