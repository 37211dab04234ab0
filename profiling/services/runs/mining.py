"""The jobs that mine a run."""

from dataclasses import asdict

from profiling.core.hunc.mining import mine
from profiling.core.hunc.settings import HuncSettings
from profiling.core.profiles import Tree
from profiling.core.progress import between
from profiling.models.runs import Portion, Run
from profiling.models.sites import Site
from profiling.models.titles import TitleSource
from profiling.queries.portions import plan_portions, run_sessions
from profiling.queries.runs import period_digest
from profiling.queries.sessions import day_digests
from profiling.queries.titles import Titles, site_titles, title_source
from profiling.queries.trends import lasting_newcomers
from profiling.queries.uploads import site_rules
from profiling.services import follow_ups
from profiling.services.intake.masking import mask_run
from profiling.services.jobs import Work
from profiling.services.runs.portions import mine_in_portions
from profiling.services.runs.requesting import delete_run
from profiling.services.runs.trees import publish_tree

AUTOMATIC_DAYS = 90
AUTOMATIC_KEPT = 5


def mine_automatic(work: Work) -> None:
    """Mine the last 90 days that have sessions, unless the last automatic run had this input."""
    site = work.site
    days = sorted(day_digests(site))[-AUTOMATIC_DAYS:]
    if not days:
        with work.publishing():
            _keep_automatic(site, 0)
        return
    first, last = days[0], days[-1]
    before = site.runs.finished().filter(automatic=True).first()
    source = title_source(site)
    has_titles = source.digest == source.mined_digest
    if before and has_titles and before.digest == period_digest(site, first, last):
        return
    run = Run(site=site, automatic=True, first_day=first, last_day=last, job=work.job)
    run.settings = asdict(HuncSettings())
    _mine(work, run)


def mine_run(work: Work) -> None:
    """Mine a run that was asked for, unless it has been deleted or finished since."""
    if run := work.site.runs.filter(pk=work.target, finished=None).first():
        _mine(work, run)


def _mine(work: Work, run: Run) -> None:
    # Taken first, so that sessions that change meanwhile leave the run marked as stale.
    run.digest = period_digest(run.site, run.first_day, run.last_day)
    titles_digest = title_source(run.site).digest
    tree = _tree(work, run, site_titles(run.site))
    with work.publishing():
        publish_tree(run, tree)
        if run.automatic:
            TitleSource.objects.filter(site=run.site).update(mined_digest=titles_digest)
        if site_rules(run.site).hides_addresses:  # perhaps only since the sessions were read
            mask_run(run)
        _keep_automatic(run.site, AUTOMATIC_KEPT)
        work.job.portions.all().delete()
        # And those that runs which failed have kept for another attempt.
        Portion.objects.filter(job__site=run.site, job__ended_at__isnull=False).delete()
        follow_ups.run_finished(run.site)


def _tree(work: Work, run: Run, titles: Titles) -> Tree:
    work.report("Reading sessions", 0)
    portions = plan_portions(run)
    if len(portions) > 1:
        return mine_in_portions(work, run, portions, titles)
    sessions = run_sessions(run, run.first_day, run.last_day)
    return mine(
        sessions,
        HuncSettings(**run.settings),
        between(work.report, 0.1, 0.95),
        titles,
        newcomers=lasting_newcomers(run),
    )


def _keep_automatic(site: Site, count: int) -> None:
    for old in site.runs.finished().filter(automatic=True)[count:]:
        delete_run(old)
