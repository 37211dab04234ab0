"""Inserting many rows past the ORM, which takes far longer over each than the database does."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Model

from profiling.services.database.dialects import dialect
from profiling.services.database.tables import Column, Table


def insert_rows(model: type[Model], rows: Sequence[Mapping[str, Any]]) -> None:
    """All have the same fields, as the database takes them: an id for a key, text for JSON."""
    if not rows:
        return
    fields = {field.name: field for field in model._meta.concrete_fields}
    columns = [Column(fields[name].attname, fields[name].get_internal_type()) for name in rows[0]]
    dialect().insert(
        Table(model._meta.db_table, columns, None), (tuple(row.values()) for row in rows)
    )
