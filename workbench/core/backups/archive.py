"""The backup file: a zip of `manifest.json`, `tables/NAME.jsonl` and `files/NAME`.

A line of a table is a JSON list of rows, and a row a list of values in the manifest's order of columns.
"""

import json
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict
from zipfile import BadZipFile, ZipFile

from django.core.files.storage import default_storage

from workbench.core.errors import InputError

FORMAT = 1
MANIFEST = "manifest.json"
FILES = "files/"
BACKUPS = "backups"
# Folders of the storage that a backup leaves out. Downloads can be fetched again.
LEFT_OUT = (BACKUPS, "downloads", "scratch", "lost+found")
# zipfile raises a RuntimeError for a password, or for a method of compression that it lacks.
DAMAGED = (BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, ValueError, RuntimeError)


class Table(TypedDict):
    columns: list[str]
    rows: int


class Manifest(TypedDict):
    format: int
    version: str
    created: str
    migrations: list[list[str]]
    tables: dict[str, Table]
    files: list[str]
    missing: list[str]  # files that rows name and that the storage had lost


def member(table: str) -> str:
    return f"tables/{table}.jsonl"


def counts(manifest: Manifest) -> dict[str, Any]:
    rows = {name: table["rows"] for name, table in manifest["tables"].items()}
    return {
        "created": manifest["created"],
        "projects": rows.get("core_project", 0),
        "judgments": rows.get("annotation_judgment", 0),
        "rows": sum(rows.values()),
        "files": len(manifest["files"]),
        "missing": manifest["missing"],
    }


def describe(found: dict[str, Any]) -> str:
    text = "{projects:,} projects, {judgments:,} judgments and {files:,} files.".format_map(found)
    if found["missing"]:
        text += f" These files were already missing: {', '.join(found['missing'])}."
    return text


def stored_files(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (folder + name for name in sorted(files))
    for name in sorted(folders):
        if folder + name not in LEFT_OUT:
            yield from stored_files(f"{folder}{name}/")


def _is_sound(manifest: dict[str, Any]) -> bool:
    tables, steps = manifest["tables"], manifest["migrations"]
    return (
        isinstance(manifest["created"], str)
        and _is_list(steps, list)
        and all(_is_list(step, str) and len(step) == 2 for step in steps)
        and isinstance(tables, dict)
        and _is_list(list(tables.values()), dict)
        and all(_is_list(t["columns"], str) and isinstance(t["rows"], int) for t in tables.values())
        and _is_list(manifest["missing"], str)
        and _is_list(manifest["files"], str)
        and not any({"", ".."}.intersection(name.split("/")) for name in manifest["files"])
    )


def _is_list(value: object, of: type) -> bool:
    return isinstance(value, list) and all(isinstance(item, of) for item in value)


@contextmanager
def opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    try:
        with ZipFile(path) as archive:
            manifest = json.loads(archive.read(MANIFEST)) if MANIFEST in archive.namelist() else {}
            if not isinstance(manifest, dict) or "migrations" not in manifest:
                raise InputError(str(path), "this zip file is not a backup of MWE Workbench.")
            if manifest["format"] != FORMAT:
                raise InputError(str(path), "a later version of MWE Workbench made this backup.")
            if not _is_sound(manifest):
                raise BadZipFile(f"a field of {MANIFEST} has the wrong form")
            yield archive, manifest  # type: ignore[misc]
    except DAMAGED as error:
        cause = f"this is not a backup, or it is damaged or cut short ({error})."
        raise InputError(str(path), cause) from None
    except OSError as error:
        raise InputError(str(error.filename or path), f"{error.strerror}.") from None
