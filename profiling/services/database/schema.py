"""Migrating the database, and the lock under which commands set it up."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from profiling.core.errors import InputError

MIGRATION_LOCK = 0x57_65_62_4D  # any number that no other user of the database locks


def migrate() -> None:
    """Bring the database up to date. Several commands may start at once."""
    with alone():  # from the first connection: SQLite fails one of two that set up a new file
        executor = MigrationExecutor(connection)
        ours = {key for key in executor.loader.applied_migrations if key[0] == "profiling"}
        if not ours <= executor.loader.disk_migrations.keys():
            raise InputError("A newer WebMine has changed this database. Upgrade this one.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def alone() -> Iterator[None]:
    """One command at a time, among all that share the database."""
    if connection.vendor == "sqlite":
        with (settings.WEBMINE_HOME / "migrate.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            yield
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])
