"""Conversion rates with their intervals."""

import polars as pl

Z = 1.959964  # for 95%


def with_rates(rows: pl.DataFrame) -> pl.DataFrame:
    """Adds `rate`, `low` and `high` to `conversions` and `sessions`.

    The interval is Wilson's, which also holds for few sessions and for no conversions.

    >>> rates = with_rates(pl.DataFrame({"conversions": [5, 0], "sessions": [50, 10]}))
    >>> rates.select(pl.col("rate", "low", "high").round(3)).rows()
    [(0.1, 0.043, 0.214), (0.0, 0.0, 0.278)]
    """
    hits = pl.col("conversions").cast(pl.Float64)
    trials = pl.when(pl.col("sessions") > 0).then(pl.col("sessions"))
    middle = (hits + Z**2 / 2) / (trials + Z**2)
    spread = Z * (hits * (trials - hits) / trials + Z**2 / 4).sqrt() / (trials + Z**2)
    # Rounded, or an end that is 0 or 1 would miss it by a last bit.
    low, high = (middle - spread).round(12).abs(), (middle + spread).round(12)
    return rows.with_columns(rate=hits / trials, low=low, high=high)
