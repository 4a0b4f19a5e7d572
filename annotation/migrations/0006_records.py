from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_embeddable")]

    operations = [
        migrations.AddField(
            model_name="sentence",
            name="record",
            field=models.TextField(db_default="", default=""),
        ),
    ]
