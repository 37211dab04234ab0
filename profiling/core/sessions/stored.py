"""Sessions as columns of page views: how they are kept, and what is read from them."""

import hashlib
from collections.abc import Iterable, Iterator

import numpy as np
import polars as pl

from profiling.core.logs.coded import Coded
from profiling.core.sessions.summing import RunningSum
from profiling.core.sessions.table import Sessions

Blob = bytes | memoryview
DEVICES = pl.Enum(["unknown", "desktop", "phone", "tablet"])
NO_SESSIONS = pl.DataFrame(
    schema={
        "day": pl.Int32,
        "visitor": pl.Int64,
        "time": pl.Int64,
        "url": pl.Categorical(),
        "referrer": pl.Categorical(),
        "device": DEVICES,
        "first": pl.Boolean,
    }
)


def pack(frame: pl.DataFrame) -> bytes:
    """An Arrow stream, in the older layout of text: the newer also keeps that of dropped rows."""
    layout = pl.CompatLevel.oldest()
    return frame.write_ipc_stream(None, compression="zstd", compat_level=layout).getvalue()


def unpack(blobs: Iterable[Blob], columns: list[str] | None = None) -> Iterator[pl.DataFrame]:
    """A frame for each blob that is not empty."""
    return (pl.read_ipc_stream(bytes(blob), columns=columns) for blob in blobs if blob)


def unpack_sessions(
    blobs: Iterable[Blob], columns: list[str] = NO_SESSIONS.columns
) -> pl.DataFrame:
    empty = NO_SESSIONS.select(columns)
    return pl.concat([empty, *(day.cast(empty.schema) for day in unpack(blobs, columns))])


def by_day(frame: pl.DataFrame, days: pl.Series | None = None) -> dict[int, pl.DataFrame]:
    """Slices of a frame that is in order of its `day` column, or of `days`."""
    runs = (frame["day"] if days is None else days).rle().struct.unnest()
    ends = runs.with_columns(end=pl.col("len").cum_sum())
    return {day: frame[end - length : end] for length, day, end in ends.iter_rows()}


def by_start_day(views: pl.DataFrame) -> dict[int, pl.DataFrame]:
    start_day = pl.when("first").then("day").forward_fill()
    return by_day(views, views.select(start_day).to_series())


def coded(texts: pl.Series) -> Coded:
    """A categorical column as codes into its own values, sorted."""
    physical = texts.to_physical().to_numpy()
    rows = np.full(physical.max(initial=0) + 1, -1, np.int64)
    rows[physical] = np.arange(len(physical))
    used = np.flatnonzero(rows >= 0)
    values = texts.gather(rows[used]).cast(pl.String)
    order = values.arg_sort()
    codes = np.zeros(len(rows), np.int32)
    codes[used[order.to_numpy()]] = np.arange(len(used))
    return Coded(codes.take(physical), values.gather(order))


def to_sessions(views: pl.DataFrame) -> Sessions:
    firsts = np.flatnonzero(views["first"].to_numpy())
    urls, heads = coded(views["url"]), views.select("time", "visitor").filter(views["first"])
    offsets = np.append(firsts, len(views))
    starts, visitors = (column.to_numpy(writable=True) for column in heads)
    return Sessions(urls.values.to_list(), offsets, urls.codes, starts, visitors)


def session_rows(views: pl.DataFrame) -> pl.DataFrame:
    """A row for each session: day, start, end, visitor, referrer, device."""
    ends = views["time"].filter(views["first"].shift(-1, fill_value=True))
    return views.filter("first").select(
        pl.col("day").cast(pl.Date),
        pl.col("time").alias("start"),
        ends.alias("end"),
        "visitor",
        pl.col("referrer", "device").cast(pl.String),
    )


def digest(views: pl.DataFrame) -> str:
    """Equal for equal sessions, whatever library version packed them."""
    texts = views.select(pl.col("url", "referrer", "device").cast(pl.String).str.join("\n"))
    numbers = (views[name].to_numpy().tobytes() for name in ("visitor", "time", "first"))
    return hashlib.sha256(b"".join([*numbers, *map(str.encode, texts.row(0))])).hexdigest()[:32]


def gone(statuses: Iterable[pl.DataFrame]) -> set[str]:
    """The pages that were once viewed, and were refused the last time."""
    last = RunningSum(_latest_answers, statuses).total()
    if last is None:
        return set()
    return set(last.filter(pl.col("refused") > pl.col("served"))["url"].drop_nulls())


def _latest_answers(statuses: pl.DataFrame) -> pl.DataFrame:
    url, times = pl.col("url").first(ignore_nulls=True), pl.col("served", "refused").max()
    return statuses.group_by("key").agg(url, times)
