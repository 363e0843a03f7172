import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaire", "0011_screen_reader_and_student_number"),
    ]

    operations = [
        migrations.AddField(
            model_name="block",
            name="rounds",
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name="block",
            name="train_seconds",
            field=models.FloatField(null=True),
        ),
        migrations.AddField(
            model_name="participant",
            name="turn",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="Guess",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("round", models.PositiveSmallIntegerField()),
                ("trial", models.PositiveSmallIntegerField()),
                ("item", models.TextField()),
                ("label", models.SmallIntegerField()),
                ("response", models.SmallIntegerField()),
                ("seconds", models.FloatField(null=True)),
                ("feedback_delay", models.FloatField(null=True)),
                ("late", models.BooleanField(default=False)),
                (
                    "block",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="guesses",
                        to="questionnaire.block",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("block", "trial"), name="one_guess_a_trial")
                ],
            },
        ),
    ]
