"""Pages count the stored days themselves, so the daily totals and their jobs go."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def drop_jobs(apps: Any, schema_editor: Any) -> None:
    apps.get_model("profiling", "Job").objects.filter(kind="totals").delete()


class Migration(migrations.Migration):

    dependencies = [
        ('profiling', '0012_read_uploads_again'),
    ]

    operations = [
        migrations.DeleteModel(name='TotalsPart'),
        migrations.DeleteModel(name='TotalsBlock'),
        migrations.DeleteModel(name='TotalsVocabulary'),
        migrations.AddField(
            model_name='run',
            name='filters',
            field=models.TextField(db_default='', default='', help_text='Of the sessions mined, as in an address.'),
        ),
        migrations.AlterField(
            model_name='job',
            name='kind',
            field=models.CharField(choices=[('ingest', 'Reading an upload'), ('parse', 'Reading part of an upload'), ('rebuild', 'Rebuilding sessions'), ('delete_upload', 'Deleting an upload'), ('expire', 'Removing old addresses'), ('auto_run', 'Updating profiles'), ('run', 'Mining profiles'), ('portion', 'Mining a portion'), ('track', 'Tracking changes'), ('recommend', 'Learning recommendations'), ('evaluate_run', 'Evaluating a run'), ('evaluate_tracking', 'Evaluating the tracker'), ('evaluate_recommendations', 'Evaluating recommendations')], max_length=30),
        ),
        migrations.CreateModel(
            name='Segment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=100)),
                ('filters', models.TextField(help_text='As in an address: channel=paid&device=phone.')),
                ('site', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='segments', to='profiling.site')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.AddConstraint(
            model_name='segment',
            constraint=models.UniqueConstraint(fields=('site', 'name'), name='one_segment_a_name'),
        ),
        migrations.RunPython(drop_jobs, migrations.RunPython.noop),
    ]
