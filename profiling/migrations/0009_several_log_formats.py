"""A site's one pasted log format becomes the first of a list."""

from typing import Any

from django.db import migrations


def list_formats(apps: Any, schema_editor: Any) -> None:
    for intake in apps.get_model("profiling", "Intake").objects.all():
        for rules in (intake.rules, intake.built_rules):
            if pasted := rules.pop("log_format", ""):
                rules["log_formats"] = [pasted]
        intake.save(update_fields=["rules", "built_rules"])


class Migration(migrations.Migration):
    dependencies = [("profiling", "0008_real_time_zones")]
    operations = [migrations.RunPython(list_formats, migrations.RunPython.noop)]
