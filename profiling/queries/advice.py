"""Answers for a session so far, from a recommender that each process keeps in memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from profiling.core.recommendations.reasons import Nearest, Recommendation
from profiling.core.recommendations.settings import LEARNED, USUAL_LENGTH, RecommendSettings
from profiling.models.recommendations import StoredRecommender, Study
from profiling.models.sites import Site
from profiling.queries.recommendations import live_studies

if TYPE_CHECKING:
    from profiling.core.recommendations.recommender import Recommender

SITES_KEPT = 16

# An answer's only query. Written out, since the ORM would take far longer than the answer itself.
_LIVE_STUDY = """
    SELECT study.id, study.finished, study.run_id, profile.label, profile.name
    FROM profiling_study study
    LEFT JOIN profiling_profile profile ON profile.run_id = study.run_id AND profile.number = %s
    WHERE study.site_id = %s AND study.live AND study.finished IS NOT NULL
"""


@dataclass(frozen=True)
class Advice:
    profile: Nearest | None
    tracked_profile: Nearest | None
    recommendations: list[Recommendation]
    unknown: list[str]
    built: datetime
    run: int | None  # whose profile it is


class Loaded(NamedTuple):
    built: datetime
    run: int | None
    recommender: Recommender


class Live(NamedTuple):
    """What may have changed since a recommender was loaded."""

    built: datetime
    run: int | None
    title: str | None  # of the session's profile, which an owner may rename


_loaded: dict[int, Loaded] = {}
_loading = Lock()


def advise(
    site: Site, urls: Sequence[str], top: int = USUAL_LENGTH, method: str = LEARNED
) -> Advice | None:
    """None while the site has no recommender: before its first, or after an upgrade dropped it."""
    settings = RecommendSettings(top=top, method=method)
    held = _loaded.get(site.pk)
    profile = held.recommender.nearest(urls) if held else None
    if (live := _read_live(site, profile)) is None:
        _loaded.pop(site.pk, None)
        return None
    if (current := _current(site, live.built)) is None:
        return None
    if current is not held:
        return advise(site, urls, top, method)
    built, run, recommender = current
    return Advice(
        replace(profile, name=live.title) if profile and live.title else profile,
        recommender.nearest(urls, tracked=True),
        recommender.recommend(urls, settings),
        [url for url in urls if recommender.addresses.find(url) is None],
        built,
        run if run == live.run else None,  # or it was deleted since
    )


def warm_up() -> None:
    """Load what the sites that use the API will ask for, so that no visitor waits for it."""
    for site in Site.objects.filter(tokens__isnull=False).distinct()[:SITES_KEPT]:
        advise(site, ["/"])


def _read_live(site: Site, profile: Nearest | None) -> Live | None:
    study: Any
    for study in Study.objects.raw(_LIVE_STUDY, [profile.id if profile else None, site.pk]):
        return Live(study.finished, study.run_id, study.label or study.name)
    return None


def _current(site: Site, published: datetime) -> Loaded | None:
    held = _loaded.get(site.pk)
    # While one thread loads the new recommender, the others answer from the old.
    if (held and held.built == published) or not _loading.acquire(blocking=held is None):
        return held
    try:
        held = _loaded.get(site.pk)
        return held if held and held.built == published else _load(site)
    finally:
        _loading.release()


def _load(site: Site) -> Loaded | None:
    from profiling.core.recommendations.storage import load_recommender

    stored = StoredRecommender.objects.filter(study__in=live_studies(site))
    found = stored.values_list("study__finished", "study__run", "data").first()
    built, run, data = found or (None, None, b"")
    if built is None:
        return None
    recommender = load_recommender(bytes(data))
    recommender.recommend([])  # the first answer is slow, so no other thread should wait for it
    if site.pk not in _loaded and len(_loaded) >= SITES_KEPT:
        _loaded.pop(next(iter(_loaded)), None)
    loaded = _loaded[site.pk] = Loaded(built, run, recommender)
    return loaded
