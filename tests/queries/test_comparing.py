import numpy as np

from profiling.queries.comparing import growth_is_chance, shift_is_chance


def test_chance_is_taken_for_a_change_about_one_time_in_a_hundred():
    pairs = np.random.default_rng(0).binomial(2000, 0.03, (4000, 2)).tolist()
    assert 0.98 < np.mean([shift_is_chance(a, 2000, b, 2000) for a, b in pairs]) < 0.997
    assert 0.98 < np.mean([growth_is_chance(a, b) for a, b in pairs]) < 0.997


def test_the_same_shift_is_chance_in_few_sessions_and_not_in_many():
    assert shift_is_chance(4, 100, 2, 100)
    assert not shift_is_chance(400, 10_000, 200, 10_000)
