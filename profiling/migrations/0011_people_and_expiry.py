"""Days keep more of what their lines say, and lines expire one by one."""

from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('profiling', '0010_forms_and_milestones'),
    ]

    operations = [
        migrations.RenameField("intake", "verdicts", "inferred"),
        migrations.RenameField("upload", "expired_at", "frozen_at"),
        migrations.RemoveField(
            model_name='day',
            name='evidence',
        ),
        migrations.AddField(
            model_name='chunk',
            name='expired',
            field=models.JSONField(default=dict, help_text='The summary of what its text has lost.'),
        ),
        migrations.AddField(
            model_name='chunk',
            name='oldest_text',
            field=models.BigIntegerField(help_text='Of the requests that still have it.', null=True),
        ),
        migrations.AddField(
            model_name='day',
            name='confirmed',
            field=models.PositiveIntegerField(default=0, help_text="Sessions shown to be people's."),
        ),
        migrations.AddField(
            model_name='day',
            name='errors',
            field=models.BinaryField(default=bytes, help_text='Those that people met.'),
        ),
        migrations.AddField(
            model_name='day',
            name='history',
            field=models.BinaryField(default=bytes, help_text='What later days look back on.'),
        ),
        migrations.AddField(
            model_name='day',
            name='is_proxied',
            field=models.BooleanField(default=False, help_text='Its visitors had to be rebuilt.'),
        ),
        migrations.AddField(
            model_name='day',
            name='stats',
            field=models.BinaryField(default=bytes, help_text="What it adds to the site's inferences."),
        ),
        migrations.AddField(
            model_name='day',
            name='untested',
            field=models.PositiveIntegerField(default=0, help_text='Those with no assets to judge by.'),
        ),
        migrations.AlterField(
            model_name='intake',
            name='inferred',
            field=models.JSONField(default=dict, help_text='What the logs say of the whole site.'),
        ),
        migrations.AddField(
            model_name='intake',
            name='is_outdated',
            field=models.BooleanField(default=False, help_text='An earlier release built them.'),
        ),
        migrations.AddField(
            model_name='session',
            name='ad_click',
            field=models.BooleanField(db_default=False, help_text="It came with an ad's click id."),
        ),
        migrations.AddField(
            model_name='session',
            name='campaign',
            field=models.TextField(db_default='', help_text='Its utm_campaign.'),
        ),
        migrations.AddField(
            model_name='session',
            name='medium',
            field=models.TextField(db_default='', help_text='Its utm_medium.'),
        ),
        migrations.AddField(
            model_name='session',
            name='source',
            field=models.TextField(db_default='', help_text='Its utm_source, or else its referrer.'),
        ),
        migrations.AddField(
            model_name='upload',
            name='expired_lines',
            field=models.BigIntegerField(default=0, help_text='Those whose text is removed.'),
        ),
        migrations.AlterField(
            model_name='upload',
            name='frozen_at',
            field=models.DateTimeField(help_text='When 0.2.0 removed its addresses.', null=True),
        ),
        migrations.AddField(
            model_name='upload',
            name='misdated',
            field=models.BigIntegerField(default=0),
        ),
    ]
