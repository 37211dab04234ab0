"""Making sure that what was deleted leaves the disk."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from profiling.services.database.patience import waiting_at_most


def empty_journal() -> None:
    """SQLite's write-ahead log still holds the pages of what was deleted."""
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with waiting_at_most(5), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


@contextmanager
def erasing() -> Iterator[None]:
    """A transaction that deletes what people wrote, such as a name."""
    with transaction.atomic():
        yield
        transaction.on_commit(empty_journal, robust=True)
