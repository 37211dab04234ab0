"""Learning a site's recommendations, missing links and associations."""

from hashlib import sha256
from typing import Any

from django.db import models
from django.utils import timezone

from profiling.core.associations import Associations, find_associations
from profiling.core.profiles import Tree
from profiling.core.progress import between
from profiling.core.recommendations import learning
from profiling.core.recommendations.links import missing_links
from profiling.core.recommendations.recommender import Recommender
from profiling.core.recommendations.safety.pages import withheld_pages
from profiling.core.recommendations.settings import VERSION
from profiling.core.recommendations.storage import dump_recommender
from profiling.models.recommendations import (
    Association,
    Itemset,
    MissingLink,
    PageList,
    StoredRecommender,
    Study,
    url_key,
)
from profiling.models.runs import Profile
from profiling.queries.recommendations import live_days, live_studies, live_study, newest_sessions
from profiling.queries.runs import current_run, load_tree, period_digest
from profiling.queries.sessions import gone_urls
from profiling.queries.trends import tracked_profiles
from profiling.services.jobs import Work

_ROWS_PER_TRANSACTION = 2000


def learn(work: Work) -> None:
    """Make the study that the job names or, if it names none, a new live one."""
    site, gone = work.site, gone_urls(work.site)
    if work.target:
        if study := site.studies.filter(pk=work.target, finished=None).first():
            _make(work, study, gone)
    elif days := live_days(site):
        _drop_outdated(work, gone)
        study = Study(site=site, run=current_run(site), live=True)
        study.first_day, study.last_day = days
        _make(work, study, gone)
    else:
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
    _begin(work, study)
    _insert(work, PageList, _page_lists(study, recommender))
    _insert(work, MissingLink, [MissingLink(study=study, **link._asdict()) for link in links])
    _publish(work, study, dump_recommender(recommender) if study.live else None, associations)


def _begin(work: Work, study: Study) -> None:
    """Store the study, still unseen, without what an earlier attempt left."""
    with work.saving():
        if study.live:
            work.site.studies.filter(live=True, finished=None).delete()
        study.run = work.site.runs.filter(pk=study.run_id or 0).first()
        study.job = work.job
        study.save()
        study.lists.all().delete()
        study.links.all().delete()


def _page_lists(study: Study, recommender: Recommender) -> list[PageList]:
    return [
        PageList(
            study=study,
            key=url_key(url),
            url=url,
            sessions=recommender.public_urls[url],
            entries=[list(vars(each).values()) for each in found],
        )
        for url, found in recommender.by_page()
    ]


def _insert(work: Work, model: type[models.Model], rows: list[Any]) -> None:
    for start in range(0, len(rows), _ROWS_PER_TRANSACTION):
        with work.saving():
            model._default_manager.bulk_create(rows[start : start + _ROWS_PER_TRANSACTION])


def _publish(work: Work, study: Study, data: bytes | None, found: Associations) -> None:
    with work.publishing():
        # Read here, since the run may have been deleted meanwhile.
        ids = dict(Profile.objects.filter(run=study.run_id or 0).values_list("number", "pk"))
        for model, rows in ((Itemset, found.itemsets), (Association, found.pairs)):
            model._default_manager.bulk_create(
                _of_profile(model, study, ids, row._asdict()) for row in rows if ids
            )
        if data:
            StoredRecommender.objects.create(study=study, data=data)
        if study.live:
            live_studies(work.site).delete()
        Study.objects.filter(pk=study.pk).update(finished=timezone.now())


def _of_profile(model: Any, study: Study, ids: dict[int, int], values: dict[str, Any]) -> Any:
    return model(study=study, profile_id=ids[values.pop("profile")], **values)
