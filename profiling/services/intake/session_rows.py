"""Filling the table of sessions, past the ORM, which is far too slow for a million rows."""

import numpy as np
import polars as pl
from django.db import connection

from profiling.core.sessions import stored
from profiling.core.sessions.attribution import split_tags
from profiling.models.intake import Session

COPY_ROWS = 5000  # PostgreSQL stores one part while the next is written
STATEMENT_ROWS = 1000  # SQLite takes many rows in a statement twice as fast as one in each


def table_rows(views: pl.DataFrame) -> pl.DataFrame:
    """With times as both databases read them: their connections are set to UTC."""
    heads = views.select("url", "referrer", "utm", "ad_click").filter(views["first"])
    source, medium, campaign, *_ = split_tags(heads["utm"])
    return stored.session_rows(views).with_columns(
        *(pl.from_epoch(name).dt.strftime("%F %T") for name in ("start", "end")),
        medium,
        campaign,
        source=source.zip_with(source != "", heads["referrer"].cast(pl.String)),
        ad_click=heads["ad_click"].cast(pl.Int8),
        entry=heads["url"],
        page_views=np.diff(views["first"].arg_true().to_numpy(), append=len(views)),
    )


def insert_sessions(rows: pl.DataFrame, site_id: int) -> None:
    columns = ", ".join(f'"{name}"' for name in [*rows.columns, "site_id"])
    insert = _copy if connection.vendor == "postgresql" else _insert
    with connection.wrap_database_errors:
        insert(f"{Session._meta.db_table} ({columns})", rows, site_id)


def _copy(table: str, rows: pl.DataFrame, site_id: int) -> None:
    statement = f"COPY {table} FROM STDIN (FORMAT csv)"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for part in rows.with_columns(site_id=site_id).iter_slices(COPY_ROWS):
            copy.write(part.write_csv(include_header=False))


def _insert(table: str, rows: pl.DataFrame, site_id: int) -> None:
    marks = f"({'?, ' * rows.width}{site_id:d})"
    for part in rows.cast({"day": pl.String}).iter_slices(STATEMENT_ROWS):
        statement = f"INSERT INTO {table} VALUES {', '.join([marks] * len(part))}"
        values = np.column_stack([column.to_numpy() for column in part])
        connection.connection.execute(statement, values.ravel().tolist())
