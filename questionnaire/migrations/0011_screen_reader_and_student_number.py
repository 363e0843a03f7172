import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("questionnaire", "0010_tunnel_and_room_check"),
    ]

    operations = [
        migrations.AddField(
            model_name="participant",
            name="screen_reader",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="participant",
            name="student_number",
            field=models.CharField(max_length=32, null=True),
        ),
        migrations.AlterField(
            model_name="participant",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="everyone",
                related_query_name="participants",
                to="questionnaire.study",
            ),
        ),
    ]
