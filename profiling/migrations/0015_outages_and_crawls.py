"""Days keep their outages, and what known crawlers read. The rebuild after an upgrade fills them."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("profiling", "0014_interests")]
    operations = [
        migrations.AddField("day", "outages", models.BinaryField(default=bytes, help_text="Spells of server errors.")),
        migrations.AddField("day", "crawls", models.BinaryField(default=bytes, help_text="The pages that known crawlers read.")),
    ]
