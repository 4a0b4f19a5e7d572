from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("models_ml", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="evaluation",
            name="measures",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="modelversion",
            name="suggested",
            field=models.JSONField(default=dict),
        ),
    ]
