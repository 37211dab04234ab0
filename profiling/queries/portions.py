"""A run's sessions, in pieces that each fit in a worker's memory."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from math import ceil
from urllib.parse import parse_qs

from django.conf import settings

from profiling.core.errors import InputError
from profiling.core.facts.cache import Cache
from profiling.core.facts.filters import from_query
from profiling.core.sessions.table import Sessions
from profiling.models.runs import Portion, Run
from profiling.models.sites import Site
from profiling.queries.period import Period
from profiling.queries.runs import finished_runs
from profiling.queries.selection import Lookups, Selection
from profiling.queries.sessions import daily_traffic, load_sessions
from profiling.queries.store import CACHE, Store


def plan_portions(run: Run) -> list[Portion]:
    """Unsaved portions of like size that hold each session once. They depend only on the data."""
    days = [each for each in daily_traffic(run.site, run.first_day, run.last_day) if each.sessions]
    total, most = sum(each.sessions for each in days), settings.WEBMINE_PORTION_SESSIONS
    even_size = total / max(1, ceil(total / most))
    portion = partial(Portion, settings=run.settings, digest=run.digest)
    portions: list[Portion] = []
    held = 0  # by the last portion
    for each in days:
        if 0 < held < even_size and held + each.sessions <= most:
            portions[-1].last_day = each.day
            held += each.sessions
        else:
            held, parts = each.sessions, ceil(each.sessions / most)
            day = partial(portion, first_day=each.day, last_day=each.day, parts=parts)
            portions += [day(part=part) for part in range(parts)]
    return portions


def run_selection(run: Run, first: date, last: date, cache: Cache = CACHE) -> Selection:
    """The sessions of some days that pass its filters. A profile in those is another run's."""
    other = parse_qs(run.filters).get("run", [""])[0]
    base = _filtered_by(run.site, other) if other else None
    period = Period(first, last, run.site.zone)
    store = Store(run.site, base, cache)
    return Selection(store, Lookups(run.site, base), period, from_query(run.filters))


def _filtered_by(site: Site, run_id: str) -> Run:
    if run := finished_runs(site).filter(pk=run_id).first():
        return run
    raise InputError(f"This run is filtered by a profile of run {run_id}, which is no longer kept.")


def run_sessions(run: Run, first: date, last: date) -> Sessions:
    if not run.filters:
        return load_sessions(run.site, first, last)
    return run_selection(run, first, last, Cache(0)).facts.to_sessions()  # a worker keeps nothing


def portion_sessions(run: Run, portion: Portion) -> Sessions:
    sessions = run_sessions(run, portion.first_day, portion.last_day)
    if portion.parts == 1:
        return sessions
    size = ceil(len(sessions) / portion.parts)
    return sessions.take(slice(portion.part * size, (portion.part + 1) * size))


def sample_sessions(run: Run, most: int) -> Sessions:
    """The sessions of the run's period or, of more than `most`, an even sample in order."""
    total = sum(each.sessions for each in daily_traffic(run.site, run.first_day, run.last_day))
    if total <= most:
        return run_sessions(run, run.first_day, run.last_day)
    return Sessions.from_lists(_every_nth_visit(run, ceil(total / most)))


def _every_nth_visit(run: Run, step: int) -> Iterator[list[str]]:
    passed = 0
    for portion in plan_portions(run):
        sessions = portion_sessions(run, portion)
        yield from map(sessions.visit, range(-passed % step, len(sessions), step))
        passed += len(sessions)
