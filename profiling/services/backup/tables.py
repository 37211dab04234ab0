"""Which tables a backup holds. They are found from the models, so that none can be forgotten."""

from collections.abc import Set
from typing import Any, NamedTuple

from django.apps.registry import Apps
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from profiling.core.errors import InputError

# Sign-ins, failed sign-ins and live workers mean nothing on another installation.
LEFT_OUT = {"sessions", "axes", "profiling.worker"}


class Column(NamedTuple):
    name: str
    kind: str  # Django's type, such as "DateTimeField"

    @property
    def quoted(self) -> str:
        return connection.ops.quote_name(self.name)


class Table(NamedTuple):
    name: str
    columns: list[Column]
    counter: str | None  # the column that the database numbers, if any

    @property
    def quoted(self) -> str:
        return connection.ops.quote_name(self.name)

    @property
    def column_names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def with_columns(self) -> str:
        return f"{self.quoted} ({', '.join(column.quoted for column in self.columns)})"

    def insert_statement(self, placeholder: str) -> str:
        values = ", ".join([placeholder] * len(self.columns))
        return f"INSERT INTO {self.with_columns} VALUES ({values})"


def models_at(migrations: Set[tuple[str, str]]) -> Apps:
    """The models as they are after exactly these migrations."""
    loader = MigrationLoader(None, replace_migrations=False)
    if unknown := migrations - loader.disk_migrations.keys():
        raise InputError(
            f"A newer WebMine stored this data (it has the migration {'.'.join(min(unknown))}). "
            "Upgrade this installation."
        )
    return loader.project_state(sorted(migrations)).apps


def kept_tables(apps: Apps) -> list[Table]:
    described = (model._meta for model in apps.get_models(include_auto_created=True))
    kept = (meta for meta in described if not LEFT_OUT & {meta.app_label, meta.label_lower})
    return [_table(meta) for meta in kept if not meta.proxy]


def _table(meta: Any) -> Table:
    columns = (Column(each.column, each.get_internal_type()) for each in meta.local_concrete_fields)
    return Table(meta.db_table, sorted(columns), meta.auto_field and meta.auto_field.column)
