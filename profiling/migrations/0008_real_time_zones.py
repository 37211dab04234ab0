"""A site can no longer have a zone such as `localtime`. It gets the real one, or else UTC."""

from typing import Any

from django.db import migrations


def replace_zones(apps: Any, schema_editor: Any) -> None:
    sites, intakes, jobs = (
        apps.get_model("profiling", name).objects for name in ("Site", "Intake", "Job")
    )
    for site in sites.filter(time_zone__regex="^(Factory|localtime|posix|right/)"):
        site.time_zone = site.time_zone.partition("/")[2] or "UTC"
        site.save(update_fields=["time_zone"])
        for intake in intakes.filter(site=site):
            intake.rules["time_zone"] = site.time_zone
            intake.built_rules["time_zone"] = "Etc/UTC"  # not the site's, so every day is redone
            intake.save(update_fields=["rules", "built_rules"])
        jobs.create(site=site, kind="rebuild", lane="sessions", is_long=True)


class Migration(migrations.Migration):
    dependencies = [("profiling", "0007_variances_of_cut_leaves")]
    operations = [migrations.RunPython(replace_zones, migrations.RunPython.noop)]
