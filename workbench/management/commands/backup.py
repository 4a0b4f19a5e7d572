import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection

from workbench.core.backups import archive
from workbench.core.backups.writing import write_backup
from workbench.core.commands import WorkbenchCommand, progress_bar
from workbench.core.errors import InputError
from workbench.core.jobs.kinds import Result
from workbench.core.models import Project

PROJECTS = Project._meta.db_table


class Command(WorkbenchCommand):
    help = (
        "Write all projects, lexicons, accounts and models to one file. People can go on working."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def prepare(self) -> None:
        """The data is saved as it is, even where an upgrade is due."""
        if not connection.introspection.table_names():
            super().prepare()

    def run(self, *, file: Path, **options: Any) -> tuple[Result, str]:  # type: ignore[override]
        _check_place(file)
        with progress_bar() as show:
            result = archive.counts(write_backup(file, lambda *done: show("Backing up", *done)))
        return result, f"Backed up {archive.describe(result)}"


def _check_place(file: Path) -> None:
    if file.is_dir():
        raise InputError(str(file), "this is a folder. Name a file, such as lab.zip.")
    stored = Path(settings.MEDIA_ROOT).resolve()
    folder = file.absolute().parent.resolve()
    if folder.is_relative_to(stored) and folder != stored / archive.BACKUPS:
        cause = "this is among the files that a backup copies. Name a file in another folder."
        raise InputError(str(file), cause)
    if file.exists() and file.stat().st_size:
        _check_replaceable(file)


def _check_replaceable(file: Path) -> None:
    try:
        with archive.opened(file) as (zipped, manifest):
            place = manifest["tables"][PROJECTS]["columns"].index("slug")
            lines = zipped.read(archive.member(PROJECTS)).splitlines()
            slugs = {row[place] for line in lines for row in json.loads(line)}
    except InputError:
        cause = "this file exists and is not a backup, so it was left alone."
        raise InputError(str(file), cause) from None
    # A scheduled run often lacks the server's environment, and so opens another data folder.
    if lacking := slugs.difference(Project.objects.values_list("slug", flat=True)):
        raise InputError(
            str(file),
            f"this backup has the project “{min(lacking)}”, which is not here, so it was left "
            "alone. Check WORKBENCH_HOME and DATABASE_URL, or name another file.",
        )
