"""Under retention, pages are now named without addresses, in frozen lines too."""

from typing import Any

from django.db import migrations


def mask_frozen_lines(apps: Any, schema_editor: Any) -> None:
    """Freezing them again changes no outcome, and drops no parameter that they still have."""
    stored = apps.get_model("profiling", "ChunkLines").objects
    frozen = stored.filter(chunk__upload__expired_at__isnull=False, chunk__last_time__isnull=False)
    for pk in list(frozen.values_list("pk", flat=True)):
        stored.filter(pk=pk).update(data=frozen_again(stored.get(pk=pk).data))


def frozen_again(data: bytes) -> bytes:
    # Imported here, as every command that uses the database loads the migrations.
    from profiling.core.sessions.freezing import freeze
    from profiling.core.sessions.lines import Lines
    from profiling.core.rules import Rules
    from profiling.core.sessions.verdicts import Verdicts

    lines = Lines.unpack(data)
    return freeze(lines, lines.frozen, Rules(keep_parameters=("*",)), Verdicts()).pack()


def build_again(apps: Any, schema_editor: Any) -> None:
    """The job that removes addresses renames the pages in runs and notices."""
    intakes, uploads, jobs = (
        apps.get_model("profiling", name).objects for name in ("Intake", "Upload", "Job")
    )
    for intake in intakes.filter(built_rules__retention_days__gt=0):
        intake.built_rules["retention_days"] = 0
        intake.save(update_fields=["built_rules"])
    retaining = intakes.filter(rules__retention_days__gt=0).values_list("site", flat=True)
    frozen = uploads.exclude(expired_at=None).values_list("site", flat=True)
    for site in sorted({*retaining, *frozen}):
        for kind in ("rebuild", "expire"):
            jobs.create(site_id=site, kind=kind, lane="sessions", is_long=True)


class Migration(migrations.Migration):
    dependencies = [("profiling", "0003_session_key")]
    operations = [
        migrations.RunPython(mask_frozen_lines, migrations.RunPython.noop),
        migrations.RunPython(build_again, migrations.RunPython.noop),
    ]
