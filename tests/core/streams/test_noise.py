import numpy as np
import pytest

from profiling.core.streams.noise import Wandering
from profiling.core.streams.steps import find_steps
from tests.support.traffic import restless

DAYS, GROUPS = 56, 30


def steps_in(rates, seed):
    counts = np.random.default_rng(seed).poisson(rates).T
    totals = counts.sum(axis=0)
    return find_steps(counts, totals, totals, np.arange(DAYS) % 7, np.zeros(GROUPS, np.int64))


def test_the_inflation_is_that_of_the_models_covariance():
    days = np.arange(20)
    contrast = (days >= 14) - 0.3
    covariance = np.eye(20) + 3 * 0.8 ** abs(days - days[:, None])
    [inflation] = Wandering(np.array([3.0]), np.array([0.8])).inflation(contrast[None])
    assert inflation == pytest.approx(contrast @ covariance @ contrast / (contrast @ contrast))


def test_groups_that_stay_high_or_low_for_weeks_seldom_pass_for_a_step():
    sites = (restless(DAYS, GROUPS, 2000, 0.5, 0.9, seed) for seed in range(100))
    assert sum(len(steps_in(rates, seed)) for seed, rates in enumerate(sites)) < 20  # of 3,000


def test_a_group_that_goes_is_found_among_such_groups():
    rates = restless(DAYS, GROUPS, 2000, 0.3, 0.8)
    rates[40:, 20] = 0
    assert steps_in(rates, 0) == {20: (40, False)}
