"""A site's one pasted log format becomes the first of a list.

Double quotes around an agent come to mean "exactly this", so one that had its own gets another pair.
"""

from typing import Any

from django.db import migrations


def list_formats(apps: Any, schema_editor: Any) -> None:
    for intake in apps.get_model("profiling", "Intake").objects.all():
        for rules in (intake.rules, intake.built_rules):
            if pasted := rules.pop("log_format", ""):
                rules["log_formats"] = [pasted]
            for name in {"people_agents", "robot_agents"} & rules.keys():
                rules[name] = [_keeping_quotes(agent) for agent in rules[name]]
        intake.save(update_fields=["rules", "built_rules"])


def _keeping_quotes(agent: str) -> str:
    return f'"{agent}"' if 2 < len(agent) <= 998 and agent[0] == agent[-1] == '"' else agent


class Migration(migrations.Migration):
    dependencies = [("profiling", "0008_real_time_zones")]
    operations = [migrations.RunPython(list_formats, migrations.RunPython.noop)]
