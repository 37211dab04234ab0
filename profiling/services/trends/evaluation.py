"""The job that repeats the paper's experiments on a site."""

from datetime import date

from profiling.core.durations import WEEK
from profiling.core.errors import InputError
from profiling.core.evaluation.tracking import evaluate_tracker
from profiling.core.sessions.table import Sessions
from profiling.core.streams.settings import memory_in_sessions
from profiling.models.runs import Run
from profiling.models.trends import TrackingEvaluation
from profiling.queries.portions import run_sessions
from profiling.queries.runs import finished_runs, load_tree
from profiling.queries.sessions import daily_traffic
from profiling.queries.trends import memory_days
from profiling.services.jobs import Work

MOST_SESSIONS = 30_000


def evaluate_tracking(work: Work) -> None:
    """The job's target is the run whose profiles are the truth."""
    runs = finished_runs(work.site).filter(pk=work.target)
    if (run := runs.first()) is None:
        raise InputError("The run is no longer kept. Evaluate against a newer one.")
    result = evaluate_tracker(load_tree(run), _latest_sessions(run), work.report, _memory(run))
    with work.publishing():
        if runs.exists():
            TrackingEvaluation.objects.update_or_create(run=run, defaults={"result": result})


def _memory(run: Run) -> int:
    """As the site's tracker had it at the end of the run's period."""
    days = daily_traffic(run.site, run.first_day, run.last_day)
    totals = [day.sessions for day in days if day.sessions][-WEEK:]
    return round(memory_in_sessions(memory_days(run.site), totals))


def _latest_sessions(run: Run) -> Sessions:
    sessions = run_sessions(run, _first_day_needed(run), run.last_day)
    return sessions.take(slice(-MOST_SESSIONS, None))


def _first_day_needed(run: Run) -> date:
    count = 0
    for traffic in reversed(daily_traffic(run.site, run.first_day, run.last_day)):
        count += traffic.sessions
        if count >= MOST_SESSIONS:
            return traffic.day
    return run.first_day
