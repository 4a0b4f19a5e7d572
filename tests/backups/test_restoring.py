"""What earlier releases made, in this version."""

import pytest

from tests.backups.contents import contents
from tests.backups.keep import BACKUPS, results_of
from tests.backups.laboratory import inside


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
def test_a_released_backup_opens_whole(backup, laptop, tmp_path):
    expected, again = results_of(backup), tmp_path / "again.zip"
    (other := laptop.home / "files/models/another").parent.mkdir(parents=True)
    other.write_text("no backup has this")
    *_, results = inside(laptop, ["restore", backup], ["backup", again], ["results", *expected])
    assert results == expected
    (old, old_files), (new, new_files) = contents(backup), contents(again)
    assert old["annotation_judgment"] and new_files == old_files | {
        "models/another": other.read_bytes()
    }
    for name, rows in old.items():
        for before, after in zip(rows, new[name][: len(rows)], strict=True):
            assert before == {column: after[column] for column in before}, name


FAILED_UPGRADES = """
import filelock, pathlib, pytest
from django.conf import settings
from django.db.models.signals import post_migrate
from unittest.mock import patch
from workbench.core import upgrading
from workbench.core.backups.restoring import restore

with patch.object(upgrading, "upgrade"):
    restore(pathlib.Path({backup!r}), replace=False)
with filelock.FileLock(settings.HOME / "serve.lock"), pytest.raises(Exception, match="stop it"):
    upgrading.upgrade()
post_migrate.connect(lambda **details: 1 / 0, weak=False)
with pytest.raises(ZeroDivisionError):
    upgrading.upgrade(back_up=False)
"""


def test_serve_backs_up_before_it_migrates_and_failed_upgrades_change_nothing(installation):
    installation.python(FAILED_UPGRADES.format(backup=str(BACKUPS[0])))
    installation.start("--no-workers")
    [kept] = (installation.home / "files" / "backups").iterdir()
    assert kept.name in "".join(installation.output)
    assert contents(kept) == contents(BACKUPS[0])
