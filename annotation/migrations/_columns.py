from django.db import migrations, models


def add_to_sentences(name: str) -> migrations.SeparateDatabaseAndState:
    """An empty text column. On SQLite, AddField alone would copy the largest table."""
    table = 'ALTER TABLE "annotation_sentence"'
    return migrations.SeparateDatabaseAndState(
        state_operations=[
            migrations.AddField("sentence", name, models.TextField(db_default="", default=""))
        ],
        database_operations=[
            migrations.RunSQL(
                f"""{table} ADD COLUMN "{name}" text DEFAULT '' NOT NULL""",
                f'{table} DROP COLUMN "{name}"',
            )
        ],
    )
