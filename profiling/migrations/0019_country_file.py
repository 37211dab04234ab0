from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("profiling", "0018_goals"),
    ]

    operations = [
        migrations.AddField(
            model_name="intake",
            name="country_file",
            field=models.TextField(db_default="", default="", help_text="Its digest, as built."),
        ),
    ]
