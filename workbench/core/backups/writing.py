"""Writing a backup while people work."""

import base64
import json
import os
import shutil
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.core.files.storage import default_storage
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import FileField, JSONField, Model, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from workbench.core import bulk, schema, storage
from workbench.core.backups import archive
from workbench.core.backups.archive import Manifest, Table
from workbench.core.errors import InputError
from workbench.core.inputs import Progress, ignore_progress

# Every other table is backed up, whichever app adds it.
EMPTIED = (
    # Secrets, or the traces of them, that a reader of the file must not get.
    "django_session",
    "accounts_attempt",
    "annotation_translationkey",
    # Workers announce themselves anew.
    "core_worker",
)


def write_backup(path: Path, progress: Progress = ignore_progress) -> Manifest:
    """Only its owner may read the file. A failure leaves any old one as it was."""
    try:
        with tempfile.TemporaryDirectory(dir=path.absolute().parent) as folder:
            (draft := Path(folder, "draft")).touch(mode=0o600)
            with draft.open("wb") as stream:
                manifest = _write_whole(stream, progress)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(path)
    except OSError as error:
        raise InputError(str(path), f"cannot be written: {error.strerror}.") from None
    return manifest


def _write_whole(stream: IO[bytes], progress: Progress) -> Manifest:
    """A model can be pruned just after the rows are fixed. A file missing twice is really gone."""
    missing: set[str] = set()
    while True:
        stream.seek(0)
        stream.truncate()
        with ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
            manifest = _write_once(zipped, progress)
        if missing.issuperset(manifest["missing"]):
            return manifest
        missing.update(manifest["missing"])


def _write_once(zipped: ZipFile, progress: Progress) -> Manifest:
    from importlib import metadata

    with bulk.consistent_reading():
        loader = MigrationLoader(connection)
        steps = sorted(loader.applied_migrations)
        schema.check_known(steps, loader, "The database")
        models = schema.tables(schema.models_after(steps, loader))
        models = {table: model for table, model in models.items() if table not in EMPTIED}
        # After the first query, so that each file that a row names has been written whole.
        files = [name for name in archive.stored_files() if _copy_file(zipped, name)]
        manifest = Manifest(
            format=archive.FORMAT,
            version=metadata.version("mwe-workbench"),
            created=timezone.now().isoformat(timespec="seconds"),
            migrations=list(map(list, steps)),
            tables=_write_tables(zipped, models, progress),
            files=files,
            missing=sorted(_named_files(models.values()).difference(files)),
        )
    zipped.writestr(archive.MANIFEST, json.dumps(manifest))
    return manifest


def _copy_file(zipped: ZipFile, name: str) -> bool:
    with storage.reporting(name, "cannot be read"):
        try:
            source = default_storage.open(name)
        except FileNotFoundError:
            return False
    # Left as they are: weights hardly shrink, and large uploads come compressed.
    with source, zipped.open(ZipInfo(archive.FILES + name), "w", force_zip64=True) as target:
        shutil.copyfileobj(source, target, 2**20)
    return True


def _named_files(models: Iterable[type[Model]]) -> set[str]:
    return {
        name
        for model in models
        for field in model._meta.concrete_fields
        if isinstance(field, FileField)
        for name in model._base_manager.values_list(field.attname, flat=True)
        if name
    }


def _write_tables(
    zipped: ZipFile, models: dict[str, type[Model]], progress: Progress
) -> dict[str, Table]:
    done, total = 0, sum(model._base_manager.count() for model in models.values())
    tables = {}
    for name, model in models.items():
        fields, before = model._meta.local_concrete_fields, done
        # As text, JSON keeps its order of keys, and its null stays apart from SQL's.
        values = (
            Cast(f.name, TextField()) if isinstance(f, JSONField) else f.attname for f in fields
        )
        rows = model._base_manager.order_by("pk").values_list(*values)
        with zipped.open(archive.member(name), "w", force_zip64=True) as target:
            for batch in bulk.batches(rows.iterator()):
                target.write(json.dumps(batch, ensure_ascii=False, default=_text).encode() + b"\n")
                progress(done := done + len(batch), total)
        tables[name] = Table(columns=[str(f.column) for f in fields], rows=done - before)
    return tables


def _text(value: Any) -> str:
    """What the field's `to_python` reads back. Django's JSON encoder would round times."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)
