"""The job that evaluates a run."""

from profiling.core.errors import InputError
from profiling.core.evaluation import runs as core
from profiling.core.hunc.settings import HuncSettings
from profiling.queries.portions import sample_sessions
from profiling.queries.runs import is_stale, load_tree
from profiling.services.jobs import Work

MOST_SESSIONS = 100_000


def evaluate_run(work: Work) -> None:
    """Measure a run on the sessions that its period holds now."""
    stored = work.site.runs.finished().filter(pk=work.target)
    if (run := stored.first()) is None:
        return
    work.report("Reading sessions", 0)
    stale, sessions = is_stale(run), sample_sessions(run, MOST_SESSIONS)
    if not len(sessions):
        raise InputError("The sessions of this run's period are gone. Upload their logs again.")
    tree, settings = load_tree(run), HuncSettings(**run.settings)
    measured = core.evaluate_run(tree, sessions, settings, work.report)
    with work.publishing():
        stored.update(evaluation={**measured, "sessions": len(sessions), "stale": stale})
