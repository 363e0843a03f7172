import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    """The old table held replies for a few minutes, and nothing that must be kept."""

    dependencies = [("presses", "0001_initial")]

    operations = [
        migrations.DeleteModel(name="Press"),
        migrations.CreateModel(
            name="Press",
            fields=[
                ("token", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("account", models.BigIntegerField()),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("led_to", models.TextField(default="")),
            ],
        ),
    ]
