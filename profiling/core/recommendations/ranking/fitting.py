"""Finding a ranker's weights from steps whose next page is known."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Flags, Longs, Singles
from profiling.core.recommendations.counting.evidence import OPENED
from profiling.core.recommendations.ranking import tally as t
from profiling.core.recommendations.ranking.features import FEATURES, FIRST_TRAIT
from profiling.core.recommendations.ranking.ranker import HIDDEN, Ranker

_BATCH = 128
_FEWEST_BATCHES, _MOST_BATCHES = 100, 400
_EXAMPLES_A_BATCH = 5  # between those, so that each example is drawn about 25 times
_RATE = 0.02
_DOUBT = 20  # pulls the weights back to the starting blend; each example pulls with 1
_FEWEST_EXAMPLES = 100
_SCALED_ON = 500  # examples
# How many batches Adam's two running means remember, and that of the weights.
_DRIFT_MEMORY, _SPREAD_MEMORY, _WEIGHT_MEMORY = 10, 100, 50

_BLEND = {t.NEXT_SHARE: 0.3, t.SOON_SHARE: 0.3, t.LINK_SHARE: 0.3, t.COSINE: 0.3}
_BLEND |= {t.LIKE_PATH: 0.1, t.FOLDER_NEXT: 0.15, FIRST_TRAIT + OPENED: 0.05}
_START = np.array([_BLEND.get(column, 0) for column in range(FEATURES)], np.float32)
_WEIGHTS = FEATURES + HIDDEN * (FEATURES + 2)


class Examples(NamedTuple):
    features: Singles  # questions by candidates by features
    listed: Flags  # questions by candidates
    chosen: Longs  # the candidate that came next

    @classmethod
    def none(cls, candidates: int) -> "Examples":
        features = np.zeros((0, candidates, FEATURES), np.float32)
        return cls(features, np.zeros((0, candidates), np.bool_), np.zeros(0, np.int64))


def fit(examples: Examples, left_out: Sequence[int] = ()) -> Ranker:
    """Starts from a blend that suits most sites, and leaves it as far as the examples justify."""
    used = np.isin(np.arange(FEATURES), left_out, invert=True)
    start = _START * used
    if len(examples.chosen) < _FEWEST_EXAMPLES:
        return _as_ranker(np.zeros(_WEIGHTS, np.float32))._replace(direct=start)
    sample = examples.features[:: len(examples.chosen) // _SCALED_ON + 1].reshape(-1, FEATURES)
    centre, scale = sample.mean(axis=0), used / (sample.std(axis=0) + np.float32(0.1))
    standard = examples.features - centre
    standard *= scale
    head_starts = np.where(examples.listed, examples.features @ start, -np.inf)
    direct, hidden, bias, output = _descend(standard, head_starts, examples.chosen)
    hidden = hidden * scale
    return Ranker(start + direct * scale, hidden, bias - hidden @ centre, output)


def _descend(features: Singles, head_starts: Singles, chosen: Longs) -> Ranker:
    """Adam. Gives a running mean of the weights, which is steadier than the last."""
    random = np.random.default_rng(0)
    weights, drift, spread, mean = np.zeros((4, _WEIGHTS), np.float32)
    ranker = _as_ranker(weights)
    ranker.hidden[:] = random.normal(0, 0.2, ranker.hidden.shape)
    batches = np.clip(len(chosen) // _EXAMPLES_A_BATCH, _FEWEST_BATCHES, _MOST_BATCHES)
    for step, batch in enumerate(random.integers(len(chosen), size=(batches, _BATCH)), 1):
        slopes = _slopes(ranker, features[batch], head_starts[batch], chosen[batch])
        slope = np.concatenate(slopes, axis=None) + _DOUBT / len(chosen) * weights
        drift += (slope - drift) / _DRIFT_MEMORY
        spread += (slope**2 - spread) / min(step, _SPREAD_MEMORY)
        weights -= _RATE * drift / (np.sqrt(spread) + 1e-8)
        mean += (weights - mean) / min(step, _WEIGHT_MEMORY)
    return _as_ranker(mean)


def _as_ranker(weights: Singles) -> Ranker:
    """Its arrays are views of the one that holds all the weights."""
    direct, hidden, bias, output = np.split(weights, [FEATURES, -2 * HIDDEN, -HIDDEN])
    return Ranker(direct, hidden.reshape(HIDDEN, FEATURES), bias, output)


def _slopes(ranker: Ranker, features: Singles, head_starts: Singles, chosen: Longs) -> Ranker:
    """The gradient of the mean cross-entropy."""
    rows = features.reshape(-1, FEATURES)
    active = ranker.hidden @ rows.T
    active += ranker.bias[:, None]
    np.maximum(active, 0, out=active)
    scores = head_starts + (ranker.output @ active + rows @ ranker.direct).reshape(len(chosen), -1)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    errors = odds / odds.sum(axis=1, keepdims=True)
    errors[np.arange(len(chosen)), chosen] -= 1
    errors = errors.ravel() / len(chosen)
    back = (active > 0) * errors
    hidden, bias = back @ rows * ranker.output[:, None], back.sum(axis=1) * ranker.output
    return Ranker(errors @ rows, hidden, bias, active @ errors)
