"""Writing megabytes of binary data."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def sending_blobs() -> Iterator[None]:
    """PostgreSQL gets the bytes as they are. Django's usual hex takes five times as long."""
    if connection.vendor != "postgresql":
        yield
        return
    from django.db.backends.postgresql.base import ServerBindingCursor

    connection.ensure_connection()
    link = connection.connection
    usual, link.cursor_factory = link.cursor_factory, ServerBindingCursor
    try:
        yield
    finally:
        link.cursor_factory = usual
