"""Under retention, pages are now named without addresses. The next job builds such sites again."""

from typing import Any

from django.db import migrations


def mark_as_built_without(apps: Any, schema_editor: Any) -> None:
    intakes = apps.get_model("profiling", "Intake").objects
    for intake in intakes.filter(built_rules__retention_days__gt=0):
        intake.built_rules["retention_days"] = 0
        intake.save(update_fields=["built_rules"])


class Migration(migrations.Migration):
    dependencies = [("profiling", "0003_session_key")]
    operations = [migrations.RunPython(mark_as_built_without, migrations.RunPython.noop)]
