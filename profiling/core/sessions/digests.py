"""Telling whether a day's sessions have changed, so that what derives from them is redone."""

import hashlib

import numpy as np
import polars as pl

from profiling.core.groups import ODD
from profiling.core.sessions.stored import by_start_day, coded
from profiling.core.visitors.hashing import hash_texts


def day_digests(views: pl.DataFrame) -> dict[int, str]:
    """For the sessions of each day. Equal for equal ones, whatever library version packed them."""
    rows = np.zeros(len(views), np.int64)
    for name in (
        "visitor",
        "time",
        "first",
        "ad_click",
        "url",
        "previous",
        "referrer",
        "utm",
        "actions",
        "country",
        "device",
    ):
        column = views[name]
        if column.dtype.is_integer() or column.dtype == pl.Boolean:
            numbers = column.to_numpy()
        else:
            texts = coded(column)
            numbers = hash_texts(texts.values).take(texts.codes)
        rows = (rows ^ rows >> 29) * ODD + numbers
    hashed = views.select("day", "first").with_columns(row=rows)
    return {
        day: hashlib.sha256(own["row"].to_numpy().tobytes()).hexdigest()[:32]
        for day, own in by_start_day(hashed).items()
    }
