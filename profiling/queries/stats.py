"""Sessions split by one dimension, as `webmine stats` and the API give them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from profiling.core.errors import InputError
from profiling.core.facts.dimensions import dimension_named
from profiling.core.facts.filters import Filter, Filters
from profiling.core.facts.goals import PAGE, Step
from profiling.models.sites import Site
from profiling.queries.period import site_period
from profiling.queries.runs import current_run
from profiling.queries.selection import NO_RUN, Selection

COLUMNS = ["value", "sessions", "visitors", "page_views", "conversions"]


def site_stats(
    site: Site, by: str, filters: Filters, goal: str | None, days: Mapping[str, Any]
) -> pl.DataFrame:
    """`days` is as `read_period` takes it, but all by default. Profiles also have their `name`."""
    dimension = dimension_named(by)
    needs_run = dimension.needs_run or any(each.dimension.needs_run for each in filters)
    run = current_run(site) if needs_run else None
    if needs_run and run is None:
        raise InputError(NO_RUN)
    period = site_period(site, {**days, "period": days.get("period") or "all"})
    selection = Selection.of(site, period, run, filters)
    converted = np.zeros(len(selection.facts), np.bool_)
    if goal:
        goals = {each.name.casefold() for each in selection.lookups.goals}
        is_page = goal.casefold() not in goals and Step.parse(goal).kind == PAGE
        asked = Filter.checked("page" if is_page else "goal", goal)
        converted = asked.dimension.keeps(selection.facts, asked.value, selection.lookups)
    rows = selection.split(by, converted=converted).select(COLUMNS)
    if dimension.needs_run:
        names = [dimension.label(value, selection.lookups) for value in rows["value"]]
        return rows.with_columns(name=pl.Series(names, dtype=pl.String))
    return rows.sort("value") if by == "day" else rows
