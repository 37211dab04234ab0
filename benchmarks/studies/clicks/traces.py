"""What each click left in the log. It takes the truth's word for when, and never asks WebMine."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from enum import Enum
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from benchmarks.studies.clicks.truth import Click

# What routers put around a page's path to fetch its data: Next.js, Gatsby, SvelteKit and Nuxt.
DATA = re.compile(r"^/_next/data/[^/]+|^/page-data|(/index)?(/page-data|/__data|/_payload)?\.json$")
ROUNDING = 0.002  # seconds; $msec drops what is below a millisecond


class Trace(Enum):
    REQUEST = "Page or its data requested"
    REFERRER = "Only named as a referrer"
    # A fresh context is a private window, which asks for the icon again at each change of page.
    # A profile on disk asks once, so most real visitors would not leave this trace.
    ICON = "Only as the icon's referrer"
    NONE = "No trace"


class Line(NamedTuple):
    time: float
    page: str
    referrer: str | None  # a page of the same site


def page_of(url: str) -> str:
    return DATA.sub("", urlsplit(url).path).rstrip("/")


def lines_by_client(json_log: Path) -> dict[str, list[Line]]:
    lines = defaultdict(list)
    for row in map(json.loads, json_log.read_text().splitlines()):
        inside = urlsplit(row["http_referer"]).hostname == row["host"]
        referrer = page_of(row["http_referer"]) if inside else None
        line = Line(float(row["msec"]) + ROUNDING, page_of(row["request_uri"]), referrer)
        lines[row["remote_addr"]].append(line)
    return lines


def traces(clicks: Sequence[Click], json_log: Path) -> list[Trace]:
    lines = lines_by_client(json_log)
    return [trace_of(click, clicks, lines[click.client]) for click in clicks]


def trace_of(click: Click, clicks: Sequence[Click], lines: Sequence[Line]) -> Trace:
    """A prefetch made before the click is no trace of it: it is there either way."""
    later = [each for each in clicks if each.client == click.client and each.time > click.time]
    left = min((each.time for each in later), default=math.inf)
    back = min((each.time for each in later if each.url == click.url), default=math.inf)
    page = page_of(click.url)
    # A page that prefetches its own entry in the menu is not being fetched for the click.
    fetches = (line for line in lines if line.page == page != line.referrer)
    if any(click.time <= line.time < left for line in fetches):
        return Trace.REQUEST
    caused = {
        line.page for line in lines if line.referrer == page and click.time <= line.time < back
    }
    if caused == {"/favicon.ico"}:
        return Trace.ICON
    return Trace.REFERRER if caused else Trace.NONE
