from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.db import connection

from workbench.core.backups import archive
from workbench.core.backups.writing import write_backup
from workbench.core.commands import WorkbenchCommand, progress_bar
from workbench.core.errors import InputError
from workbench.core.jobs.kinds import Result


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
        _check_replaceable(file)
        with progress_bar() as show:
            result = archive.counts(write_backup(file, lambda *done: show("Backing up", *done)))
        return result, f"Backed up {archive.describe(result)}"


def _check_replaceable(file: Path) -> None:
    if file.is_dir():
        raise InputError(str(file), "this is a folder. Name a file, such as lab.zip.")
    if file.exists() and file.stat().st_size:
        try:
            with archive.opened(file):
                pass
        except InputError:
            cause = "this file exists and is not a backup, so it was left alone."
            raise InputError(str(file), cause) from None
