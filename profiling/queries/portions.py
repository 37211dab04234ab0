"""A run's sessions, in pieces that each fit in a worker's memory."""

from collections.abc import Iterator
from functools import partial
from math import ceil

from django.conf import settings

from profiling.core.sessions.table import Sessions
from profiling.models.runs import Portion, Run
from profiling.models.sites import Site
from profiling.queries.sessions import daily_traffic, load_sessions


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


def portion_sessions(site: Site, portion: Portion) -> Sessions:
    sessions = load_sessions(site, portion.first_day, portion.last_day)
    if portion.parts == 1:
        return sessions
    size = ceil(len(sessions) / portion.parts)
    return sessions.take(slice(portion.part * size, (portion.part + 1) * size))


def sample_sessions(run: Run, most: int) -> Sessions:
    """The sessions of the run's period or, of more than `most`, an even sample in order."""
    total = sum(each.sessions for each in daily_traffic(run.site, run.first_day, run.last_day))
    if total <= most:
        return load_sessions(run.site, run.first_day, run.last_day)
    return Sessions.from_lists(_every_nth_visit(run, ceil(total / most)))


def _every_nth_visit(run: Run, step: int) -> Iterator[list[str]]:
    passed = 0
    for portion in plan_portions(run):
        sessions = portion_sessions(run.site, portion)
        yield from map(sessions.visit, range(-passed % step, len(sessions), step))
        passed += len(sessions)
