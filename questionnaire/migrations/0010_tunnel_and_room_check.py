from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaire", "0009_draft"),
    ]

    operations = [
        migrations.CreateModel(
            name="RoomCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.TextField()),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Tunnel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("address", models.TextField(default="")),
                ("moved_at", models.DateTimeField(null=True)),
                ("is_up", models.BooleanField(default=False)),
                ("problem", models.TextField(default="")),
            ],
        ),
    ]
