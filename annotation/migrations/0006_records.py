from django.db import migrations

from annotation.migrations._columns import add_to_sentences


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_embeddable")]

    operations = [add_to_sentences("record")]
