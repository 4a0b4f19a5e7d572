"""The backups that the installation keeps in its own storage."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.core.files.storage import default_storage

from workbench.core import storage
from workbench.core.backups import archive
from workbench.core.backups.writing import write_backup
from workbench.core.inputs import Progress, ignore_progress
from workbench.core.jobs.kinds import Result
from workbench.core.jobs.running import Run

BEFORE_UPGRADE, BEFORE_RESTORE, ON_REQUEST = "before-upgrade", "before-restore", "on-request"
UPGRADES_KEPT = 3


class Backup(NamedTuple):
    name: str

    @property
    def place(self) -> str:
        return f"{archive.BACKUPS}/{self.name}"

    @property
    def size(self) -> int:
        return default_storage.size(self.place)

    @property
    def created(self) -> datetime:
        return default_storage.get_modified_time(self.place)


def listed() -> list[Backup]:
    """Newest first."""
    places = archive.stored_files(f"{archive.BACKUPS}/")
    return [Backup(Path(p).name) for p in sorted(places, reverse=True) if p.endswith(".zip")]


def make(reason: str, progress: Progress = ignore_progress) -> Result:
    place = Backup(f"{datetime.now(UTC):%Y%m%dT%H%M%SZ}-{reason}.zip").place
    with storage.saving(place) as draft:
        manifest = write_backup(draft, progress)
    for old in [backup for backup in listed() if BEFORE_UPGRADE in backup.name][UPGRADES_KEPT:]:
        remove(old)
    return {"name": Path(place).name, **archive.counts(manifest)}


def back_up(run: Run) -> Result:
    run.begin("Backing up", "rows")
    return make(ON_REQUEST, run.progress)


def remove(backup: Backup) -> None:
    default_storage.delete(backup.place)
