"""Made-up requests, written as an access log in the combined format."""

from io import BytesIO
from typing import BinaryIO, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from profiling.core.sessions.table import Sessions

DESKTOPS = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/141.0.0.0 Safari/537.36",
    "Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/18.6 Safari/605.1.15",
    "Mozilla/5.0 (X11; Linux x86_64; rv:144.0) Gecko/20100101 Firefox/144.0",
)
PHONES = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/18.6 Mobile/15E148 Safari/604.1",
    "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/141.0.0.0 Mobile Safari/537.36",
)
TABLETS = (
    "Mozilla/5.0 (iPad; CPU OS 17_7 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "
    "Version/17.7 Mobile/15E148 Safari/604.1",
)
BROWSERS = DESKTOPS + PHONES + TABLETS

_FIRST_ADDRESS = 100 << 24 | 64 << 16  # 100.64.0.0/10 is shared space: these name nobody
_LINES_AT_ONCE = 200_000


class Request(NamedTuple):
    time: int  # Unix seconds
    visitor: int
    agent: str
    target: str
    status: int
    referrer: str


def log_bytes(sessions: Sessions, *, assets: int = 0, seed: int = 0) -> bytes:
    """What `write_log` writes."""
    stream = BytesIO()
    write_log(sessions, stream, assets=assets, seed=seed)
    return stream.getvalue()


def write_log(sessions: Sessions, stream: BinaryIO, *, assets: int = 0, seed: int = 0) -> int:
    """Write each page view, and `assets` more lines for each. Returns the number of lines."""
    views = _page_views(sessions, np.random.default_rng(seed))
    extras = [
        views.with_columns(
            target=pl.lit(f"/static/part-{number}.{('css', 'js', 'png')[number % 3]}"),
            referrer=pl.format("https://www.example.com{}", "target"),
        )
        for number in range(assets)
    ]
    return write_requests(pl.concat([views, *extras]), stream)


def write_requests(requests: pl.DataFrame, stream: BinaryIO) -> int:
    """Write rows that have the fields of `Request`."""
    address = pl.col("visitor") + _FIRST_ADDRESS
    size = 6000 + 530 * pl.col("target").str.len_chars()  # any will do, if a page keeps its own
    line = pl.format(
        '{}.{}.{}.{} - - [{} +0000] "GET {} HTTP/1.1" {} {} "{}" "{}"',
        *(address // 256**place % 256 for place in (3, 2, 1, 0)),
        pl.from_epoch("time").dt.strftime("%d/%b/%Y:%H:%M:%S"),
        *("target", "status", size, "referrer", "agent"),
    )
    for part in requests.sort("time", maintain_order=True).iter_slices(_LINES_AT_ONCE):
        part.select(line).write_csv(stream, include_header=False, quote_style="never")
    return len(requests)


def _page_views(sessions: Sessions, random: np.random.Generator) -> pl.DataFrame:
    owners = np.repeat(np.arange(len(sessions)), sessions.lengths)
    firsts = sessions.offsets[owners]
    clock = np.cumsum(random.integers(5, 120, len(owners)))
    visitors = np.unique(sessions.visitors, return_inverse=True)[1][owners]
    links = ["-", *(f"https://www.example.com{url}" for url in sessions.urls)]
    came_from = np.where(np.arange(len(owners)) == firsts, 0, np.roll(sessions.pages, 1) + 1)
    return pl.DataFrame(
        {
            "time": sessions.starts[owners] + clock - clock[firsts],
            "visitor": visitors,
            "agent": _pick(list(BROWSERS), visitors % len(BROWSERS)),
            "target": _pick(list(sessions.urls), sessions.pages),
            "status": np.full(len(owners), 200, np.int16),
            "referrer": _pick(links, came_from),
        }
    )


def _pick(texts: list[str], numbers: NDArray[np.integer]) -> pl.Series:
    return pl.Series(texts, dtype=pl.String).gather(numbers)
