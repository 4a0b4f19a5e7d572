import json

from django.db import connection

SHAPE = """
tables = connection.introspection
with connection.cursor() as cursor:
    shape = {
        table: [
            sorted([c.name, str(c.type_code), c.null_ok] for c in tables.get_table_description(cursor, table)),
            sorted(
                str([c["columns"], c["unique"], c["index"], c["check"], c["foreign_key"]])
                for c in tables.get_constraints(cursor, table).values()
            ),
        ]
        for table in tables.table_names()
    }
"""


def test_a_new_database_is_the_same_as_a_migrated_one(db, installation):
    made = installation.python(
        "import json; from django.db import connection\n"
        "from django.core.management import call_command\n"
        "from workbench.core import upgrading\n"
        "upgrading.call_command = None\n"
        "upgrading.upgrade()\n"
        "call_command('migrate', check_unapplied=True, skip_checks=True, verbosity=0)\n"
        "assert Permission.objects.exists()\n"
        f"exec({SHAPE!r}, found := {{'connection': connection}}); print(json.dumps(found['shape']))"
    )
    exec(SHAPE, migrated := {"connection": connection})
    assert json.loads(made) == migrated["shape"]
