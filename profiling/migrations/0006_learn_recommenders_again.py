"""Recommenders have a new format. The old ones go, and a job learns each site's again."""

from typing import Any

from django.db import migrations


def learn_again(apps: Any, schema_editor: Any) -> None:
    stored = apps.get_model("profiling", "StoredRecommender").objects
    jobs = apps.get_model("profiling", "Job").objects
    for site in set(stored.values_list("study__site", flat=True)):
        if not jobs.filter(site=site, kind="recommend", target=0, state="waiting").exists():
            jobs.create(site_id=site, kind="recommend", lane="recommend 0", is_long=True)
    stored.all().delete()


class Migration(migrations.Migration):
    dependencies = [("profiling", "0005_count_totals_again")]
    operations = [migrations.RunPython(learn_again, migrations.RunPython.noop)]
