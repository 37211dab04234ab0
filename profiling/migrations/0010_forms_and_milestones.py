"""Remember each browser's last form, and that the demo was added."""

from typing import Any

from django.db import migrations, models


def note_demo(apps: Any, schema_editor: Any) -> None:
    if apps.get_model("profiling", "Upload").objects.filter(site__name="Larkspur Cycles (demo)").exists():
        apps.get_model("profiling", "Milestone").objects.create(name="demo added")


class Migration(migrations.Migration):
    dependencies = [("profiling", "0009_several_log_formats")]
    operations = [
        migrations.CreateModel(
            name="Milestone",
            fields=[("name", models.CharField(max_length=30, primary_key=True, serialize=False))],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("browser", models.CharField(help_text="Its cookie's digest.", max_length=64, primary_key=True, serialize=False)),
                ("digest", models.CharField(db_index=True, help_text="Of the form's fingerprint.", max_length=64)),
                ("answer", models.TextField(help_text="Sealed under that fingerprint.")),
                ("answered_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.RunPython(note_demo, migrations.RunPython.noop),
    ]
