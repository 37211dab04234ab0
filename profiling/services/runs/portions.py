"""Mining a large run in portions, on every worker that is free."""

from collections.abc import Iterator

from profiling.core.hunc import portions as core
from profiling.core.hunc.mining import merge_portions
from profiling.core.hunc.settings import HuncSettings
from profiling.core.profiles import Tree
from profiling.core.progress import between
from profiling.models.jobs import Job
from profiling.models.runs import Portion, Run
from profiling.queries.portions import portion_sessions
from profiling.queries.titles import Titles
from profiling.queries.trends import lasting_newcomers
from profiling.services.jobs import Work


def mine_in_portions(work: Work, run: Run, planned: list[Portion], titles: Titles) -> Tree:
    """The same tree whoever mines which portion. A new attempt keeps the portions that are done."""
    stored = work.job.portions.order_by("pk")
    with work.saving():
        stored.exclude(digest=run.digest).delete()
        if not stored.exists():
            work.job.portions.add(*planned, bulk=False)
    waiting = list(stored.filter(result=None).values_list("pk", flat=True))
    work.spread(Job.Kind.PORTION, waiting, mine_portion, between(work.report, 0, 0.7))

    def results() -> Iterator[core.Portion]:
        for portion in stored.defer("result"):  # fetched one at a time
            work.report("Merging portions", 0.7)
            assert portion.result is not None
            yield core.Portion.from_bytes(bytes(portion.result))

    sessions = (portion_sessions(run, portion) for portion in stored.defer("result"))
    progress = between(work.report, 0.7, 0.95)
    return merge_portions(
        results(),
        sessions,
        HuncSettings(**run.settings),
        progress,
        titles,
        newcomers=lasting_newcomers(run),
    )


def mine_portion(work: Work) -> None:
    stored = Portion.objects.filter(pk=work.target)
    if portion := stored.first():
        # An automatic run is stored only once it is mined, and has no filters.
        run = work.site.runs.filter(job=portion.job_id).first() or Run(site=work.site)
        sessions = portion_sessions(run, portion)
        mined = core.mine_portion(sessions, HuncSettings(**portion.settings), progress=work.report)
        result = mined.to_bytes()
        with work.publishing():
            stored.update(result=result)
