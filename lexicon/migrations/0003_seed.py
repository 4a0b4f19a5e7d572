from typing import Any

from django.db import migrations, models
from django.utils.crypto import salted_hmac

import lexicon.models.entries


def keep_seeds(apps: Any, schema_editor: Any) -> None:
    """They came from the secret key, which a backup leaves out. Earlier exports must stay known."""
    lexicons = apps.get_model("lexicon", "Lexicon").objects
    for pk in list(lexicons.values_list("pk", flat=True)):
        seed = int.from_bytes(salted_hmac("lexicon", str(pk)).digest()[:4])
        lexicons.filter(pk=pk).update(seed=seed)


class Migration(migrations.Migration):
    dependencies = [("lexicon", "0002_flexibility")]

    operations = [
        migrations.AddField(
            model_name="lexicon",
            name="seed",
            field=models.BigIntegerField(default=lexicon.models.entries.new_seed, editable=False),
        ),
        migrations.RunPython(keep_seeds, migrations.RunPython.noop),
    ]
