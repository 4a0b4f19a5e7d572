from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from workbench.core import storage
from workbench.core.backups import archive, stored
from workbench.core.backups.restoring import restore
from workbench.core.commands import WorkbenchCommand, progress_bar
from workbench.core.jobs.kinds import Result


class Command(WorkbenchCommand):
    help = (
        "Fill an empty installation from a backup, made on either database by any earlier version."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="or a name from the Backups page"
        )
        parser.add_argument(
            "--replace", action="store_true", help="back up the data that is here, then replace it"
        )

    def prepare(self) -> None:
        """The backup brings its own tables."""

    def run(self, *, file: Path, replace: bool, **options: Any) -> tuple[Result, str]:  # type: ignore[override]
        with progress_bar() as show, storage.job_copies(lambda *done: show("Fetching", *done)):
            if not file.exists() and (kept := stored.Backup(str(file))) in stored.listed():
                file = storage.local_path(kept.place)
            result = restore(file, replace=replace, progress=lambda *done: show("Restoring", *done))
        text = f"Restored {archive.describe(result)}"
        if result["replaced"]:
            text += f"\nWhat was here is on the Backups page, as {result['replaced']}."
        return result, text
