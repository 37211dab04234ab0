from django.db.models.functions import Now

from profiling.models.jobs import Job
from profiling.services.jobs.claims import Claimant
from profiling.services.jobs.workers import work_off
from profiling.tasks import handler_for


def do_jobs(*kinds, may_fail=False):
    """Does the waiting jobs of the given kinds, or of all, and those that follow from them."""

    def chosen_handler(kind):
        return handler_for(kind) if not kinds or kind in kinds else lambda work: None

    waiting = Job.objects.filter(state="waiting")
    while (waiting.filter(kind__in=kinds) if kinds else waiting).exists():
        if kinds:
            waiting.exclude(kind__in=kinds).delete()
        waiting.update(due_at=Now())
        work_off(Claimant("tests", 1), chosen_handler)
    failed = list(Job.objects.filter(state="failed").values_list("kind", "error"))
    assert may_fail or not failed, failed
