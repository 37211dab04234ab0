"""How much more than by chance profiles' traffic varies, and for how long it stays high or low.

A profile's days are modelled as chance, of variance 1, plus a wandering part (an AR(1) process).
Every array has a row for each profile.
"""

from typing import NamedTuple

import numpy as np

from profiling.core.arrays import Floats

MOST_CORRELATION = 0.9
FIT_BIAS = 6.0  # divided by the degrees of freedom: the correlation that fitting a step takes out
BUSY = 3  # sessions a day, for a profile to show how restless the site is


class Wandering(NamedTuple):
    variance: Floats
    correlation: Floats  # of one day with the next

    def inflation(self, contrasts: Floats) -> Floats:
        """How many times the variance of chance a sum of the days, with these weights, has."""
        days = contrasts.shape[1]
        # Σ c[t]·c[t + lag], for each lag.
        products = np.fft.irfft(abs(np.fft.rfft(contrasts, 2 * days)) ** 2)[:, :days]
        correlated = (products * self.correlation[:, None] ** np.arange(days)).sum(axis=1)
        return 1 + self.variance * np.maximum(2 * ratio(correlated, products[:, 0]) - 1, 1)


def wandering(residuals: Floats, freedom: Floats, daily: Floats) -> Wandering:
    """From what a fitted step leaves over. `daily` is each profile's sessions a day.

    A profile's own few weeks may be calm by luck, so it is held to wander as much as the site does.
    """
    variance = (residuals**2).sum(axis=1) / freedom
    covariance = (residuals[:, 1:] * residuals[:, :-1]).sum(axis=1) / freedom
    excess, error = np.maximum(variance - 1, 0), np.sqrt(2 / freedom)
    # An excess within its standard error says little, so what rests on it shrinks towards 0.
    correlation, certainty = covariance / (excess + error), excess / (excess + error)
    if (busy := daily >= BUSY).any():
        weights = freedom * daily / np.maximum(variance, 1) ** 2
        site_excess = max(weights @ (variance - 1), 0)
        site_error = np.linalg.norm(weights * error)
        correlation = np.maximum(correlation, weights @ covariance / (site_excess + site_error))
        certainty = np.maximum(certainty, site_excess / (site_excess + site_error))
        excess = np.maximum(excess, np.median((variance[busy] - 1) / daily[busy]) * daily)
    seen = correlation.clip(0, MOST_CORRELATION)
    actual = (correlation + certainty * FIT_BIAS / freedom).clip(0, MOST_CORRELATION)
    # The fit takes out slow swings, but leaves the differences from day to day: variance × (1 − ρ).
    return Wandering(excess * (1 - seen) / (1 - actual), actual)


def ratio(above: Floats, below: Floats) -> Floats:
    """0 where there is nothing to divide by."""
    return np.divide(above, below, out=np.zeros_like(above), where=below > 1e-6)
