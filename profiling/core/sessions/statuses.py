"""When each page was last served, and when the server last said that it has gone."""

import numpy as np
import polars as pl

from profiling.core.durations import DAY_MS
from profiling.core.groups import group_by
from profiling.core.outcomes import Kind
from profiling.core.sessions.addresses import MASK
from profiling.core.sessions.hashing import hash_texts

SERVED, MISSING = (200, 304), (404, 410)
MOVES, DETOURS = (301, 308), (302, 303, 307, 401, 403)

c = pl.col


def last_answers(asks: pl.DataFrame) -> pl.DataFrame:
    """For each day and page that was asked for, the last time of each kind of answer, or 0."""
    status, outcome, doubtful, time = (
        asks[name].to_numpy() for name in ("status", "outcome", "doubtful", "time")
    )
    # A person follows a redirect, so one that only leads to HTTPS ends with the page served.
    is_detour = is_among(status, DETOURS)
    has_moved = is_among(status, MOVES + DETOURS) & (outcome == Kind.ERROR)
    answers = {
        "viewed": outcome == Kind.PAGE_VIEW,
        "served": is_among(status, SERVED),
        "refused": is_among(status, MISSING) | has_moved & ~doubtful,
        "moved": has_moved,  # for the doubtful too
    }
    # A page may send some people to sign in and serve others, so a day without serving must pass.
    time = time - DAY_MS * is_detour if is_detour.any() else time
    groups, firsts = group_by(asks["page"].to_numpy(), asks["day"].to_numpy())
    last = {name: np.zeros(len(firsts), np.int64) for name in answers}
    for name, is_given in answers.items():
        np.maximum.at(last[name], groups[is_given], time[is_given])
    return asks.select("day", "page")[firsts].with_columns(**last)


def is_among(status: np.ndarray, statuses: tuple[int, ...]) -> np.ndarray:
    """For so few, comparing is quicker than `np.isin`."""
    return np.logical_or.reduce([status == each for each in statuses])


def name_answers(
    answers: pl.DataFrame, urls: pl.Series, is_whole: np.ndarray, trust_doubtful: bool
) -> pl.DataFrame:
    """The same by URL: day, key, url, served, refused.

    Only pages that someone viewed keep their URL beside its hash, as probes put anything in theirs.
    A refusal counts if the URL `is_whole`: that of `/plant?id=0` says nothing of `/plant`.
    """
    pages, texts = answers["page"].to_numpy(), urls.cast(pl.String)
    refused = pl.max_horizontal("refused", "moved") if trust_doubtful else c("refused")
    # With its address masked a URL leads nowhere, so it counts as gone.
    is_masked = texts.str.contains(MASK, literal=True).gather(pages)
    return answers.select(
        "day",
        key=hash_texts(texts).take(pages),
        url=pl.when(c("viewed") > 0).then(urls.gather(pages)).cast(pl.String),
        served="served",
        refused=pl.when(is_masked)
        .then(c("served") + 1)
        .otherwise(refused * pl.Series(is_whole.take(pages))),
    )
