"""The binary columns that days have gained hold compressed data too."""

from importlib import import_module

from django.db import migrations

store_as_given = import_module("profiling.migrations.0002_uncompressed_bytes").store_as_given


class Migration(migrations.Migration):
    dependencies = [("profiling", "0019_country_file")]
    operations = [migrations.RunPython(store_as_given, migrations.RunPython.noop)]
