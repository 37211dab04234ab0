"""People and pages are told apart in new ways, so a job reads each site's uploads again.

The stored days answer until it has replaced them.
"""

from typing import Any

from django.db import migrations
from django.db.models import F


def read_again(apps: Any, schema_editor: Any) -> None:
    chunks, intakes, jobs, uploads = (
        apps.get_model("profiling", name).objects for name in ("Chunk", "Intake", "Job", "Upload")
    )
    chunks.update(parsed_with="", oldest_text=None)
    chunks.filter(text__isnull=False).update(oldest_text=F("first_time"))
    uploads.exclude(frozen_at=None).update(expired_lines=F("lines") - F("ignored"))
    for intake in intakes.filter(site__in=uploads.filter(counted_through__gt=0).values("site")):
        old = intake.inferred
        intake.inferred = {"main_host": old.get("bare_host", ""), "parameters": old.get("parameters", [])}
        intake.is_outdated = True
        intake.save(update_fields=["inferred", "is_outdated"])
        if not jobs.filter(site_id=intake.pk, kind="rebuild", state="waiting").exists():
            jobs.create(site_id=intake.pk, kind="rebuild", lane="sessions", is_long=True)


class Migration(migrations.Migration):
    dependencies = [("profiling", "0011_people_and_expiry")]
    operations = [migrations.RunPython(read_again, migrations.RunPython.noop)]
