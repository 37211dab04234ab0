"""Sessions get one key in place of two indexes. Django cannot alter a key, so the table is remade."""

import django.db.models.deletion
from django.db import migrations, models

COLUMNS = 'site_id, day, visitor, start, "end", page_views, entry, referrer, device'


class Migration(migrations.Migration):
    dependencies = [("profiling", "0002_uncompressed_bytes")]
    operations = [
        migrations.RunSQL(f"CREATE TABLE old_sessions AS SELECT {COLUMNS} FROM profiling_session"),
        migrations.DeleteModel(name="Session"),
        migrations.CreateModel(
            name="Session",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "site", "day", "start", "visitor",
                        blank=True, editable=False, primary_key=True, serialize=False,
                    ),
                ),
                ("day", models.DateField()),
                ("visitor", models.BigIntegerField(help_text="A keyed hash of address and user agent.")),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField()),
                ("page_views", models.PositiveIntegerField()),
                ("entry", models.TextField(help_text="Its first page.")),
                ("referrer", models.TextField(blank=True, help_text="The other site that it came from.")),
                ("device", models.CharField(max_length=10)),
                (
                    "site",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sessions",
                        to="profiling.site",
                    ),
                ),
            ],
        ),
        migrations.RunSQL(
            [
                f"INSERT INTO profiling_session ({COLUMNS}) SELECT {COLUMNS} FROM old_sessions",
                "DROP TABLE old_sessions",
            ]
        ),
    ]
