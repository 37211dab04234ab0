"""How figures are written, alike in pages, charts and the report."""

import re
from collections.abc import Sized
from datetime import date, datetime

MISSING = "–"


def number(value: float | None) -> str:
    return MISSING if value is None else f"{value:z,.0f}"


def decimal(value: float | None, places: int = 3) -> str:
    return MISSING if value is None else f"{value:z,.{places}f}"


def percent(share: float | None) -> str:
    if share is None:
        return MISSING
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1:
        return ">99.9%"
    # A decimal where rounding would hide a small share, or pass a large one off as everything.
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:,.0%}"


def counted(things: int | Sized, noun: str) -> str:
    count = things if isinstance(things, int) else len(things)
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return MISSING
    if 0 < seconds < 1:
        return "<1 s"
    minutes, rest = divmod(round(seconds), 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


def minutes(seconds: float) -> str:
    """A duration whose seconds would be false precision."""
    return duration(60 * max(1, round(seconds / 60))).removesuffix(" 0 s").removesuffix(" 0 min")


def day(value: date | None) -> str:
    return MISSING if value is None else f"{value.day} {value:%b %Y}"


def days(first: date, last: date) -> str:
    if first == last:
        return day(last)
    return f"{day(first).removesuffix(f' {last.year}')} to {day(last)}"


def moment(value: datetime | None) -> str:
    return MISSING if value is None else f"{day(value)}, {value:%H:%M}"


def shorten(text: str, limit: int) -> str:
    """Cut from the middle, since URLs that are alike differ at the end."""
    head = limit // 3
    return text if len(text) <= limit else f"{text[:head]}…{text[head + 1 - limit :]}"


def last_folders(url: str, limit: int) -> str:
    """For where there is little room: the folders in front go before the page's own name."""
    if len(url) <= limit:
        return url
    cuts = [slash.start() for slash in re.finditer(r"(?<=.)/(?=.)", url)]
    if not cuts:
        return shorten(url, limit)
    cut = next((cut for cut in cuts if len(url) - cut < limit), cuts[-1])
    return shorten(f"…{url[cut:]}", limit)
