"""A row for each visitor and day: who it claims to be, and what it did."""

import numpy as np
import polars as pl

from profiling.core.durations import SECOND_MS
from profiling.core.groups import group_by
from profiling.core.logs.coded import Coded
from profiling.core.rules import Rules
from profiling.core.sessions import habits
from profiling.core.sessions.agents import describe_agents
from profiling.core.sessions.days import Window
from profiling.core.sessions.hashing import hash_texts
from profiling.core.sessions.lines import Lines
from profiling.core.sessions.referrers import SEARCH_ENGINES

CACHE_BUSTER = "[0-9]{9,}"
LOADING_MS = 10_000
PAGE_BITS = 64


def list_visitors(lines: Lines, window: Window, rules: Rules) -> tuple[np.ndarray, pl.DataFrame]:
    """Which row each line belongs to, and the rows."""
    days = window.day_of(lines.time)
    visitor, firsts = group_by(lines.visitor, days)
    day, arrival = days[firsts], lines.time[firsts]
    day_start, day_end = window.bounds(day)
    timeout = 60 * SECOND_MS * rules.timeout_minutes
    agents = describe_agents(lines.agent.values, rules)
    return visitor, agents[lines.agent.codes[firsts]].with_columns(
        day=day,
        hash=lines.visitor[firsts],
        address=lines.address[firsts],
        # The assets of such a visit may have been loaded on the day before, or after.
        near_midnight=(arrival - day_start < timeout) | (day_end - arrival < LOADING_MS),
    )


def habits_of(
    lines: Lines,
    visitor: np.ndarray,
    is_view: np.ndarray,
    targets: pl.DataFrame,
    referrers: pl.DataFrame,
) -> pl.DataFrame:
    """The columns of `habits.HABITS`, in the order of `list_visitors`."""
    paths = Coded.merged(np.arange(len(targets)), targets["path"])
    known = np.zeros(len(targets), habits.TARGET)
    known["traits"], known["path"] = targets["traits"], paths.codes
    known["bit"] = hash_texts(lines.target.values.str.replace_all(CACHE_BUSTER, "")) % PAGE_BITS
    origins = _origins(referrers, lines.referrer.values == "", paths.values)
    counted = np.zeros(visitor.max() + 1, habits.HABITS)
    columns = (lines.time, lines.method, lines.status, lines.target.codes, lines.referrer.codes)
    habits.count_habits(counted, visitor, is_view, *columns, known, origins)
    return pl.DataFrame({name: counted[name] for name in habits.COUNTS})


def _origins(referrers: pl.DataFrame, is_empty: pl.Series, paths: pl.Series) -> np.ndarray:
    """Each referrer's place among `paths`, or one of the numbers that stand for none of them."""
    place = pl.col("path").cast(pl.Enum(paths), strict=False).to_physical().cast(pl.Int32)
    origin = (
        pl.when(is_empty)
        .then(habits.NO_REFERRER)
        .when(pl.col("host").str.contains(SEARCH_ENGINES))
        .then(habits.SEARCH)
        .otherwise(place.fill_null(habits.ELSEWHERE))
    )
    return referrers.select(origin).to_series().to_numpy()
