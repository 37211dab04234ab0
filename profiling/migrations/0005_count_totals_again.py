"""Daily totals have a new format. The old ones go, and a job counts each site again."""

from typing import Any

from django.db import migrations


def count_again(apps: Any, schema_editor: Any) -> None:
    blocks = apps.get_model("profiling", "TotalsBlock").objects
    jobs = apps.get_model("profiling", "Job").objects
    for site in set(blocks.values_list("site", flat=True)):
        if not jobs.filter(site=site, kind="totals", state="waiting").exists():
            jobs.create(site_id=site, kind="totals", lane="totals 0", is_long=False)
    blocks.all().delete()
    apps.get_model("profiling", "TotalsVocabulary").objects.all().delete()


class Migration(migrations.Migration):
    dependencies = [("profiling", "0004_hide_addresses")]
    operations = [migrations.RunPython(count_again, migrations.RunPython.noop)]
