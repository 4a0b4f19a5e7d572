"""Whole installations. With DATABASE_URL set, each moves between SQLite and PostgreSQL."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.backups.keep import RELEASED
from tests.backups.laboratory import inside
from tests.installation import Installation
from workbench.core.backups import archive

BACKUPS = sorted(RELEASED.glob("*.zip"))


def contents(path):
    """Each table's rows as mappings, with JSON parsed, and each file's bytes."""

    def value(cell):
        try:
            return json.loads(cell)
        except (TypeError, ValueError):
            return cell

    with archive.opened(path) as (zipped, manifest):
        tables = {
            name: [
                dict(zip(table["columns"], map(value, row), strict=True))
                for line in zipped.read(archive.member(name)).splitlines()
                for row in json.loads(line)
            ]
            for name, table in manifest["tables"].items()
        }
        return tables, {name: zipped.read(archive.FILES + name) for name in manifest["files"]}


@pytest.fixture
def laptop(tmp_path):
    (tmp_path / "laptop").mkdir()
    made = Installation(tmp_path / "laptop" / "home")
    made.environment |= {"DATABASE_URL": "", "BROKER_URL": ""}
    yield made
    made.close()


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda path: path.stem)
def test_a_released_backup_opens_whole(backup, installation, tmp_path):
    installation.run("restore", backup)
    installation.run("backup", tmp_path / "again.zip")
    (old, old_files), (new, new_files) = contents(backup), contents(tmp_path / "again.zip")
    assert old["annotation_judgment"] and old_files == new_files
    for name, rows in old.items():
        for before, after in zip(rows, new[name][: len(rows)], strict=True):
            assert before == {column: after[column] for column in before}, name
    assert inside(installation, "results") == json.loads(backup.with_suffix(".json").read_text())


def test_a_laptop_project_becomes_a_labs_and_comes_back(laptop, installation, tmp_path):
    results = inside(laptop, "fill", "results")
    made = laptop.run("backup", tmp_path / "laptop.zip")
    assert (made["projects"], made["missing"]) == (2, [])
    installation.run("restore", tmp_path / "laptop.zip")
    assert inside(installation, "results") == results
    before, added = inside(installation, "label_more")
    assert added > before

    installation.run("backup", tmp_path / "lab.zip")
    back = laptop.run("restore", tmp_path / "lab.zip", "--replace")
    assert back["judgments"] == made["judgments"] + 1
    laptop.run("backup", tmp_path / "back.zip")
    assert contents(tmp_path / "back.zip") == contents(tmp_path / "lab.zip")
    kept = laptop.home / "files" / "backups" / back["replaced"]
    assert contents(kept) == contents(tmp_path / "laptop.zip")


def test_serve_backs_up_before_it_migrates_and_no_restore_runs_beside_it(installation):
    installation.python(
        "from pathlib import Path; from workbench.core.backups import restoring\n"
        "restoring.upgrading.upgrade = lambda **options: None\n"
        f"restoring.restore(Path({str(BACKUPS[0])!r}), replace=False)"
    )
    installation.start()
    [kept] = Path(installation.home, "files", "backups").iterdir()
    assert kept.name in "".join(installation.output)
    assert contents(kept) == contents(BACKUPS[0])
    refused = installation.call("restore", kept, "--replace")
    assert refused.returncode and "Stop the server" in refused.stderr


def test_a_backup_that_the_database_refuses_changes_nothing(installation, tmp_path):
    installation.run("restore", BACKUPS[-1])
    with ZipFile(BACKUPS[0]) as source, ZipFile(tmp_path / "broken.zip", "w") as broken:
        for name in source.namelist():
            broken.writestr(name, b"" if name == archive.member("core_user") else source.read(name))
    installation.run("backup", tmp_path / "before.zip")
    refused = installation.call("restore", tmp_path / "broken.zip", "--replace")
    assert refused.returncode and "is as it was" in refused.stderr
    installation.run("backup", tmp_path / "after.zip")
    assert contents(tmp_path / "after.zip") == contents(tmp_path / "before.zip")
