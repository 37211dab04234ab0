"""Migrating the database."""

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from profiling.core.errors import InputError
from profiling.services.database.locks import alone


def migrate() -> None:
    """Bring the database up to date. Several commands may start at once."""
    # From the first connection: SQLite fails one of two that set up a new file.
    with alone("migrate"):
        executor = MigrationExecutor(connection)
        ours = {key for key in executor.loader.applied_migrations if key[0] == "profiling"}
        if not ours <= executor.loader.disk_migrations.keys():
            raise InputError("A newer WebMine has changed this database. Upgrade this one.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
