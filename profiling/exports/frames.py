"""Safe CSV from a polars frame, for the tables that may have many millions of rows."""

import polars as pl

from profiling.exports.csv import FORMULA, TextStream

ROWS_AT_ONCE = 100_000
_TEXT = pl.selectors.string(include_categorical=True) | pl.selectors.enum()
FORMULAS_AS_TEXT = _TEXT.cast(pl.String).str.replace_all(FORMULA, "${1}'${2}")


def write_frame(stream: TextStream, frame: pl.DataFrame) -> None:
    """Times are taken to be in UTC."""
    stream.write(",".join(frame.columns) + "\n")
    for rows in frame.iter_slices(ROWS_AT_ONCE):
        text = rows.with_columns(FORMULAS_AS_TEXT).write_csv(
            include_header=False, datetime_format="%Y-%m-%dT%H:%M:%SZ", float_precision=4
        )
        stream.write(text)
