"""The candidates for each of many sessions so far, with their scores and reasons."""

from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Floats, Ints, Singles
from profiling.core.recommendations.loops import NONE, find_highest, kernel
from profiling.core.recommendations.ranking.features import FEATURES

# Columns of `entries`: a page, and the fields of its reason.
PAGE, KIND, SOURCE, COUNT, TOTAL = range(5)
_COLUMNS = TOTAL + 1
_SCORE_STEPS = 1e6  # so many from 0 to 1


class Shortlists(NamedTuple):
    """Questions by candidates, the sieve's best first."""

    entries: Ints  # NONE where the site has too few pages
    scores: Floats  # higher for the better, and 0 where there is no page
    features: Singles
    ranked: Ints  # by question: its candidates, or 0 if they have no features for the ranker

    @classmethod
    def empty(cls, questions: int, length: int) -> "Shortlists":
        return cls(
            np.full((questions, length, _COLUMNS), NONE, np.int32),
            np.zeros((questions, length)),
            np.zeros((questions, length, FEATURES), np.float32),
            np.zeros(questions, np.int32),
        )

    @property
    def pages(self) -> Ints:
        return self.entries[..., PAGE]

    def best(self, top: int) -> tuple[Ints, Floats]:
        """The entries with the highest scores, as columns by questions by ranks, and the scores."""
        entries = np.empty((_COLUMNS, len(self.scores), top), np.int32)
        scores = np.empty((len(self.scores), top))
        _copy_best(self, np.empty(top, np.int32), entries, scores)
        return entries, scores


@kernel
def _copy_best(lists: Shortlists, places: Ints, entries: Ints, scores: Floats) -> None:
    for question in range(len(scores)):
        for rank in range(find_highest(lists.scores[question], places)):
            score = lists.scores[question, places[rank]]
            scores[question, rank] = np.rint(score * _SCORE_STEPS) / _SCORE_STEPS
            for column in range(_COLUMNS):
                entries[column, question, rank] = lists.entries[question, places[rank], column]
