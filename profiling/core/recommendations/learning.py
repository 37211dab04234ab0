"""Learn a recommender from a site's own past."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from profiling.core.arrays import Flags, Ints
from profiling.core.profiles import Profile
from profiling.core.progress import Progress, quiet
from profiling.core.recommendations.counting.evidence import collect
from profiling.core.recommendations.counting.folders import folders_above
from profiling.core.recommendations.counting.groups import lay_groups
from profiling.core.recommendations.loops import NONE
from profiling.core.recommendations.ranking.candidates import Shortlister
from profiling.core.recommendations.ranking.fitting import Examples, fit
from profiling.core.recommendations.ranking.questions import sample_steps
from profiling.core.recommendations.recommender import Recommender
from profiling.core.recommendations.recounting import recounted
from profiling.core.recommendations.safety.pages import public_pages
from profiling.core.recommendations.settings import LEARNED, MIN_PEOPLE
from profiling.core.sessions.table import Sessions

_CANDIDATES = 32
_MOST_STEPS = 16_000
_ENOUGH_EXAMPLES = 8000  # steps whose next page was on the shortlist
_FOLDS = 10
_LARGEST_FOLD = 20_000  # sessions


@dataclass(frozen=True)
class Past:
    """What there is to learn from."""

    sessions: Sessions
    mined: Sequence[Profile] = ()  # the leaves of a run
    tracked: Sequence[Profile] = ()
    gone: Collection[str] = ()  # URLs that now answer 404 or redirect
    min_people: int = MIN_PEOPLE

    @cached_property
    def public(self) -> Flags:
        return public_pages(self.sessions, self.gone, self.min_people)

    @cached_property
    def index(self) -> dict[str, int]:
        return {url: page for page, url in enumerate(self.sessions.urls)}

    @cached_property
    def above(self) -> Ints:
        return folders_above(self.sessions.urls)

    @cached_property
    def examples(self) -> Examples:
        """Steps of the latest sessions, each with evidence that was counted without it."""
        found, count = [Examples.none(_CANDIDATES)], 0
        for known, held_out in _folds(self.sessions):
            found.append(self._replay(known, held_out, _MOST_STEPS - count))
            count += len(found[-1].chosen)
            if count >= _ENOUGH_EXAMPLES:
                break
        return Examples._make(map(np.concatenate, zip(*found, strict=True)))

    def _replay(self, known: Sessions, held_out: Sessions, limit: int) -> Examples:
        # A page that only the steps to be predicted make public would give them away.
        public = self.public & (known.matrix().sum(axis=0) >= self.min_people)
        mined, tracked = recounted(self.mined, known), recounted(self.tracked, known)
        groups = lay_groups(mined, tracked, self.index, public)
        evidence = collect(known, public, groups, self.above)
        questions, wanted, _ = sample_steps(held_out, limit)
        lists = Shortlister(evidence).shortlist(questions, LEARNED, _CANDIDATES)
        hits = lists.pages == wanted[:, None]
        kept = hits.any(axis=1) & (lists.ranked > 0)
        return Examples(lists.features[kept], lists.pages[kept] != NONE, hits[kept].argmax(axis=1))


def learn(past: Past, progress: Progress = quiet) -> Recommender:
    """
    >>> sessions = Sessions.from_lists([["/", "/courses", "/fees"]] * 5)
    >>> learn(Past(sessions)).recommend(["/courses"])[0].reason
    '5 of 5 sessions that opened /courses went straight here.'
    """
    progress("Counting where visitors go", 0)
    groups = lay_groups(past.mined, past.tracked, past.index, past.public)
    with ThreadPoolExecutor(1) as beside:
        evidence = beside.submit(collect, past.sessions, past.public, groups, past.above)
        examples = past.examples
        progress("Learning which evidence to trust", 0.8)
        ranker = fit(examples)
    return Recommender(past.sessions.urls, [*past.mined, *past.tracked], evidence.result(), ranker)


def _folds(sessions: Sessions) -> Iterator[tuple[Sessions, Sessions]]:
    """All the sessions but a stretch of time, and that stretch; from the newest back."""
    count, size = len(sessions), min(len(sessions) // _FOLDS, _LARGEST_FOLD)
    for fold in range(_FOLDS if size else 0):
        end = count - fold * size
        start = end - size
        others = np.r_[:start, end:count]
        # The nearest in time come last, and so count as the freshest.
        others = others[np.argsort(-abs(others - (start + end) // 2), kind="stable")]
        yield sessions.take(others), sessions.take(slice(start, end))
