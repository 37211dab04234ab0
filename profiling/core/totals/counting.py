"""From sessions to the parts of each shelf."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from profiling.core.profiles import CORE_WEIGHT, Assignment
from profiling.core.totals import shelves
from profiling.core.totals.parts import Part, Shards, list_parts, totals_parts
from profiling.core.totals.shelves import Columns, Side, Trait
from profiling.core.totals.sums import add_up
from profiling.core.totals.visits import Clicks, Visits


def site_parts(clicks: Clicks) -> list[Part]:
    """All that does not depend on a run."""
    stops, shards = clicks.stops(), Shards({})
    visits = clicks.visits(stops)
    count = len(visits.sessions["day"])
    nowhere = Assignment(np.zeros(count, np.int32), np.zeros(count, np.float32))
    pages = add_up(visits.page_rows(), ["page", "day"], shelves.PAGE_COUNTS)
    return [
        *_session_parts(_placed(visits, nowhere), shards),
        *totals_parts(shelves.PAGES, pages, shards),
        *totals_parts(shelves.ONE_PAGE, pages, shards),
        *totals_parts(shelves.MOVES, _moves(stops, visits.sessions), shards),
        *list_parts(shelves.VISITS, visits.sessions, shards),
        *list_parts(shelves.VISITED, visits.visited, shards),
    ]


def run_parts(visits: Visits, assignment: Assignment, shards: Shards) -> list[Part]:
    sessions = _placed(visits, assignment)
    pages = visits.page_rows(profile=assignment.profiles)
    return [
        *_session_parts(sessions, shards),
        *totals_parts(shelves.OPENED, pages, shards),
        *totals_parts(shelves.OPENERS, pages, shards),
        *totals_parts(shelves.STEPS, _steps(sessions), shards),
        *list_parts(shelves.MEMBERS, sessions, shards),
    ]


def _placed(visits: Visits, assignment: Assignment) -> Columns:
    return visits.sessions | {
        "profile": assignment.profiles,
        "weight": np.ceil(assignment.weights * shelves.WEIGHT_SCALE).astype(np.int32),
        "core": assignment.weights > CORE_WEIGHT,
        "singles": visits.sessions["views"] == 1,
        "sessions": np.ones(len(assignment.profiles), np.bool_),
    }


def _session_parts(sessions: Columns, shards: Shards) -> Iterator[Part]:
    traits = (
        _picked(sessions, profile="profile", trait=trait, value=trait.name.lower())
        for trait in Trait
    )
    yield from totals_parts(shelves.TRAFFIC, sessions, shards)
    yield from totals_parts(shelves.TRAITS, _stacked(traits, "sessions"), shards)


def _steps(sessions: Columns) -> Columns:
    steps = (
        _picked(sessions, profile="profile", step=step, page=page, next=following)
        for step, (page, following) in enumerate(pairwise(shelves.PATH))
    )
    return _with_page(_stacked(steps, "sessions"), "page")


def _moves(stops: Columns, sessions: Columns) -> Columns:
    stops = stops | {"day": sessions["day"].take(stops["session"])}
    sides = [
        _with_page(_picked(stops, page="page", side=Side.BEFORE, other="before"), "other"),
        _picked(sessions, page="entry", side=Side.REFERRER, other="referrer"),
        _picked(stops, page="page", side=Side.AFTER, other="next"),
    ]
    return _stacked(sides, "views")


def _picked(rows: Columns, **sources: str | int) -> Columns:
    """The day, columns under new names, and numbers repeated for each row."""
    count = len(rows["day"])
    return {
        name: rows[source] if isinstance(source, str) else np.full(count, source, np.int32)
        for name, source in {"day": "day", **sources}.items()
    }


def _with_page(rows: Columns, column: str) -> Columns:
    """Without the rows that have 0, for none, in a column of pages."""
    kept = np.flatnonzero(rows[column])
    return {name: values.take(kept) for name, values in rows.items()}


def _stacked(tables: Iterable[Columns], count: str) -> Columns:
    """All their rows, each of which counts once."""
    tables = list(tables)
    rows = {name: np.concatenate([t[name] for t in tables], dtype=np.int32) for name in tables[0]}
    return rows | {count: np.ones(len(rows["day"]), np.bool_)}
