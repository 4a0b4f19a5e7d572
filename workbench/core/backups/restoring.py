"""Restoring a backup: its tables as they were, its rows and files, then the migrations since."""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from workbench.core import bulk, schema, storage, upgrading, uploads
from workbench.core.backups import archive, stored
from workbench.core.backups.archive import Manifest
from workbench.core.errors import InputError, UserError
from workbench.core.inputs import Progress, ignore_progress
from workbench.core.jobs.kinds import Result

# Anyone who has used an installation has left a row in one of these.
WORK = ("core_user", "core_project", "lexicon_lexicon", "lexicon_dictionary")
# The kinds of field whose values a backup holds as text.
AS_TEXT = ("Binary", "Date", "DateTime", "Decimal", "Duration", "Time", "UUID")
IN_USE = "Stop the server and the workers before you restore."
# The folders that replaced data leaves. A bucket may hold other things, which are not ours to delete.
OWN_FOLDERS = (f"{uploads.FOLDER}/", "models/")


def restore(path: Path, *, replace: bool, progress: Progress = ignore_progress) -> Result:
    with upgrading.one_at_a_time(), upgrading.no_other_server(IN_USE):
        _require_no_other_client()
        with archive.opened(path) as (zipped, manifest):
            steps = [(app, name) for app, name in manifest["migrations"]]
            schema.check_known(steps, MigrationLoader(None), str(path))
            if damaged := zipped.testzip():
                raise BadZipFile(f"{damaged} fails its checksum")
            new, clashing = _compare_files(zipped, manifest)
            replaced = _keep_present_work(replace, clashing)
            try:
                _replace_all(zipped, manifest, steps, [*new, *clashing], progress)
            except DatabaseError as error:
                cause = f"the database refused it, and is as it was. {error}"
                raise InputError(str(path), cause) from None
        if replaced:
            _remove_files_but(set(manifest["files"]))
        upgrading.upgrade(back_up=False)
    return {**archive.counts(manifest), "replaced": replaced}


def _require_no_other_client() -> None:
    if connection.vendor == "postgresql" and _one_row(
        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
        "AND backend_type = 'client backend' AND pid <> pg_backend_pid()"
    ):
        raise UserError(f"Another program is connected to the database. {IN_USE}")


def _one_row(query: str) -> Any:
    with connection.cursor() as cursor:
        cursor.execute(f"{query} LIMIT 1")
        return cursor.fetchone()


def _compare_files(zipped: ZipFile, manifest: Manifest) -> tuple[list[str], list[str]]:
    """Those that the storage lacks, and those for whose names it has other contents."""
    present = set(archive.stored_files())
    return [name for name in manifest["files"] if name not in present], [
        name
        for name in sorted(present.intersection(manifest["files"]))
        if _checksum(name) != zipped.getinfo(archive.FILES + name).CRC
    ]


def _checksum(name: str) -> int:
    checksum = 0
    with storage.open_file(name) as file:
        for chunk in file.chunks():
            checksum = zlib.crc32(chunk, checksum)
    return checksum


def _remove_files_but(kept: set[str]) -> None:
    for folder in OWN_FOLDERS:
        for name in set(archive.stored_files(folder)) - kept:
            default_storage.delete(name)


def _keep_present_work(replace: bool, clashing: list[str]) -> str | None:
    present = set(connection.introspection.table_names())
    if present and "core_project" not in present:
        raise UserError("The database holds another program's tables. Restore into an empty one.")
    if not any(_one_row(f"SELECT 1 FROM {table}") for table in present.intersection(WORK)):
        if clashing:
            raise UserError(
                f"The stored files are another installation's: its {clashing[0]} would be "
                "overwritten. Restore into an empty data folder or bucket."
            )
        return None
    if not replace:
        raise UserError(
            "This installation has data already. Restore into an empty data folder or database, "
            "or add --replace, which backs that data up first."
        )
    return stored.make(stored.BEFORE_RESTORE)["name"]


def _replace_all(
    zipped: ZipFile,
    manifest: Manifest,
    steps: list[schema.Step],
    files: list[str],
    progress: Progress,
) -> None:
    apps = schema.models_after(steps, MigrationLoader(None))
    models, done, total = schema.tables(apps), 0, archive.counts(manifest)["rows"]
    with connection.constraint_checks_disabled(), transaction.atomic():
        _drop_tables()
        with schema.creating(apps, steps):
            for name, table in manifest["tables"].items():
                for rows in _read_rows(zipped, models[name], table["columns"]):
                    bulk.insert(models[name], table["columns"], rows)
                    progress(done := done + len(rows), total)
        _settle(list(models.values()))
        for name in files:
            with zipped.open(archive.FILES + name) as source:
                storage.put(name, source)


def _drop_tables() -> None:
    """Ours alone: a PostgreSQL database may hold others."""
    loader = MigrationLoader(connection)
    ours = schema.tables(schema.models_after(loader.applied_migrations, loader))
    statement = connection.SchemaEditorClass.sql_delete_table
    with connection.cursor() as cursor:
        for table in {*ours, "django_migrations"} & set(connection.introspection.table_names()):
            cursor.execute(statement % {"table": connection.ops.quote_name(table)})


def _read_rows(zipped: ZipFile, model: type[Model], columns: list[str]) -> Iterator[list[Any]]:
    by_column = {field.column: field for field in model._meta.local_concrete_fields}
    as_text = [
        (place, field)
        for place, field in enumerate(by_column[column] for column in columns)
        if field.get_internal_type().removesuffix("Field") in AS_TEXT
    ]
    with zipped.open(archive.member(model._meta.db_table)) as lines:
        for rows in map(json.loads, lines):
            for place, field in as_text:
                for row in rows:
                    row[place] = field.get_db_prep_save(field.to_python(row[place]), connection)
            yield rows


def _settle(models: list[type[Model]]) -> None:
    """On PostgreSQL, new ids follow the restored ones, and the planner learns the tables' sizes."""
    if statements := connection.ops.sequence_reset_sql(no_style(), models):
        with connection.cursor() as cursor:
            for statement in statements:
                cursor.execute(statement)
            cursor.execute(f"ANALYZE {', '.join(model._meta.db_table for model in models)}")
