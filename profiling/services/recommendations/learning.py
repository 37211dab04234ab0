"""Learning a site's recommendations, missing links and associations."""

from hashlib import sha256

from profiling.core.associations import find_associations
from profiling.core.profiles import Tree
from profiling.core.progress import between
from profiling.core.recommendations import learning
from profiling.core.recommendations.links import missing_links
from profiling.core.recommendations.safety.pages import withheld_pages
from profiling.core.recommendations.settings import VERSION
from profiling.models.recommendations import Study
from profiling.queries.recommendations import live_days, live_study, newest_sessions
from profiling.queries.runs import current_run, load_tree, period_digest
from profiling.queries.sessions import gone_urls
from profiling.queries.trends import tracked_profiles
from profiling.services.jobs import Work
from profiling.services.recommendations.storing import store_study


def learn(work: Work) -> None:
    """Make the study that the job names or, if it names none, a new live one."""
    site, gone = work.site, gone_urls(work.site)
    if work.target:
        if study := site.studies.filter(pk=work.target, finished=None).first():
            _make(work, study, gone)
    elif days := live_days(site):
        _drop_outdated(work, gone)
        first, last = days
        study = Study(site=site, run=current_run(site), live=True, first_day=first, last_day=last)
        _make(work, study, gone)
    else:  # the site has no sessions left
        with work.publishing():
            site.studies.all().delete()
            site.recommendation_evaluations.all().delete()


def _drop_outdated(work: Work, gone: set[str]) -> None:
    """Studies that somebody asked for, if their sessions have changed or a page has gone since."""
    for study in work.site.studies.filter(live=False).exclude(finished=None):
        digest = period_digest(work.site, study.first_day, study.last_day)
        if study.digest != digest or gone.intersection(study.lists.values_list("url", flat=True)):
            with work.saving():
                study.delete()


def _make(work: Work, study: Study, gone: set[str]) -> None:
    site, days = work.site, (study.first_day, study.last_day)
    work.report("Loading sessions", 0)
    tracked = tracked_profiles(site, study.last_day)
    study.digest = period_digest(site, *days)
    used = (VERSION, days, study.digest, study.run_id, tracked, sorted(gone))
    study.inputs = sha256(ascii(used).encode()).hexdigest()
    if study.live and (live := live_study(site)) and live.inputs == study.inputs:
        return
    tree = load_tree(study.run) if study.run else Tree((), 0, 0)
    past = learning.Past(newest_sessions(site, *days), tree.leaves, tracked, gone)
    recommender = learning.learn(past, between(work.report, 0.1, 0.5))
    work.report("Looking for missing links", 0.5)
    links = missing_links(past.sessions, past.public)
    work.report("Finding associations", 0.6)
    associations = find_associations(tree, past.sessions)
    study.sessions, study.pages = len(past.sessions), len(recommender.addresses.index)
    study.public_pages = len(recommender.public_urls)
    opened = recommender.evidence.pages.opened
    study.withheld = withheld_pages(past.sessions.urls, opened, gone, recommender.public_urls)

    work.report("Listing recommendations", 0.7)
    store_study(work, study, recommender, links, associations)
