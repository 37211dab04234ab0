"""Which of a shortlist comes next: a multinomial logit with one small hidden layer."""

from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Floats, Ints, Singles
from profiling.core.recommendations.loops import inner, kernel
from profiling.core.recommendations.ranking.shortlists import Shortlists

HIDDEN = 16


class Ranker(NamedTuple):
    direct: Singles  # by feature
    hidden: Singles  # units by features
    bias: Singles  # by unit
    output: Singles  # by unit

    def rate(self, lists: Shortlists) -> None:
        """Make each score the probability that the candidate comes next, if one of them does."""
        _rate(self, lists.features, lists.ranked, lists.scores)


@kernel
def _rate(ranker: Ranker, features: Singles, ranked: Ints, scores: Floats) -> None:
    for question in range(len(ranked)):
        highest, total = -np.inf, 0.0
        for place in range(ranked[question]):
            score = _dot(ranker.direct, features[question, place])
            for unit in range(HIDDEN):
                active = _dot(ranker.hidden[unit], features[question, place]) + ranker.bias[unit]
                score += (active > 0) * active * ranker.output[unit]
            scores[question, place] = score
            highest = max(highest, scores[question, place])
        for place in range(ranked[question]):
            scores[question, place] = np.exp(scores[question, place] - highest)
            total += scores[question, place]
        for place in range(ranked[question]):
            scores[question, place] /= total


@inner
def _dot(weights: Singles, features: Singles) -> np.float32:
    total = np.float32(0)
    for column in range(len(features)):  # a constant length would be unrolled, not vectorised
        total += weights[column] * features[column]
    return total
