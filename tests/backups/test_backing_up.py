import io
import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from annotation.languages.models import TranslationKey
from annotation.models import Judgment
from models_ml.models import ModelVersion
from tests.annotation.labels import give
from tests.backups.contents import contents
from tests.backups.keep import BACKUPS
from workbench.core.backups import archive, stored, writing
from workbench.core.models import Job, User
from workbench.core.storage import Disk


@pytest.fixture(autouse=True)
def _own_files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


def elsewhere(work):
    def run():
        try:
            work()
        finally:
            connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(run).result(timeout=20)


@pytest.fixture
def backup(project, command, tmp_path):
    command("backup", path := tmp_path / "lab.zip")
    return path


def test_people_work_on_while_it_keeps_one_moment(project, people, tmp_path):
    def label_once(done, total):
        if not labelled:
            labelled.append(elsewhere(lambda: give(people.bob, "It", "a bit", "literal")))

    labelled = []
    tables = writing.write_backup(tmp_path / "lab.zip", label_once)["tables"]
    assert Judgment.objects.count() == 1
    assert tables["annotation_judgment"]["rows"] == tables["annotation_action"]["rows"] == 0


def test_a_lost_file_is_named_and_a_model_pruned_meanwhile_is_left_out(
    project, command, tmp_path, monkeypatch
):
    def prune_first(*arguments):
        elsewhere(ModelVersion.objects.all().delete)
        default_storage.delete(version.file.name)
        return listing(*arguments)

    command("train", "mwe-baseline", "--project=Pilot")
    version, listing = ModelVersion.objects.get(), archive.stored_files
    default_storage.delete(version.data.name)
    assert command("backup", tmp_path / "lab.zip")["missing"] == [version.data.name]
    monkeypatch.setattr(archive, "stored_files", prune_first)
    manifest = writing.write_backup(tmp_path / "lab.zip")
    assert (manifest["tables"]["models_ml_modelversion"]["rows"], manifest["missing"]) == (0, [])


def test_every_table_and_column_is_in_it_and_no_secret(project, signed_in, command, tmp_path):
    session, key = signed_in("bob").session.session_key, "a-key-to-google"
    TranslationKey.objects.create(job=Job.objects.first(), secret=key)
    command("backup", path := tmp_path / "lab.zip")
    tables, _ = contents(path)
    passing = {"django_session", "accounts_attempt", "annotation_translationkey", "core_worker"}
    in_manifest = {"django_migrations"}
    assert set(connection.introspection.table_names()) - set(tables) == passing | in_manifest
    with archive.opened(path) as (_, manifest), connection.cursor() as cursor:
        for name, rows in tables.items():
            cursor.execute(f"SELECT * FROM {name}")
            assert {c[0] for c in cursor.description} == set(manifest["tables"][name]["columns"])
            assert len(cursor.fetchall()) == len(rows), name
    assert session not in repr(tables) and key not in repr(tables)
    assert path.stat().st_mode & 0o077 == 0


def test_it_replaces_a_backup_and_no_other_file(backup, command, write_file):
    assert command("backup", backup)["projects"] == 1
    corpus = write_file("precious", "train.conllu")
    with pytest.raises(CommandError, match="left alone"):
        command("backup", corpus)
    assert corpus.read_text() == "precious"


def test_it_replaces_no_backup_of_another_installation(command, write_file):
    path = write_file(BACKUPS[0].read_bytes(), "lab.zip")
    with pytest.raises(CommandError, match="Check WORKBENCH_HOME"):
        command("backup", path)
    assert path.read_bytes() == BACKUPS[0].read_bytes()


def test_it_does_not_copy_itself_and_names_a_file_that_it_cannot_read(command, settings, tmp_path):
    (settings.MEDIA_ROOT / "backups").mkdir(parents=True)
    with pytest.raises(CommandError, match="another folder"):
        command("backup", settings.MEDIA_ROOT / "lab.zip")
    assert command("backup", settings.MEDIA_ROOT / "backups" / "lab.zip")["files"] == 0
    default_storage.save("models/locked", ContentFile(b""))
    with (
        patch.object(Disk, "_open", side_effect=PermissionError(13, "Permission denied")),
        pytest.raises(CommandError, match="locked: cannot be read"),
    ):
        command("backup", tmp_path / "lab.zip")


def changed(data, **values):
    with ZipFile(io.BytesIO(data)) as source, ZipFile(made := io.BytesIO(), "w") as target:
        manifest = json.loads(source.read(archive.MANIFEST))
        target.writestr(archive.MANIFEST, json.dumps(manifest | values))
    return made.getvalue()


def test_restore_says_why_it_refuses(backup, command, write_file, settings):
    data = backup.read_bytes()
    with ZipFile(backup) as zipped:
        at = zipped.getinfo(archive.member("annotation_sentence")).header_offset + 120
    for content, cause in (
        (b"", "not a backup"),
        (data[:-200], "cut short"),
        (data[:at] + b"\xff" * 8 + data[at + 8 :], "damaged"),
        (changed(data, format=2), "later version"),
        (changed(data, migrations=[["core", "9999_future"]]), "later version"),
    ):
        with pytest.raises(CommandError, match=cause):
            command("restore", write_file(content, "lab.zip"), "--replace")
    with pytest.raises(CommandError, match="has data already"):
        command("restore", backup)
    with (
        FileLock(settings.HOME / "serve.lock"),
        pytest.raises(CommandError, match="Stop the server"),
    ):
        command("restore", backup, "--replace")
    assert User.objects.count() == 5


def test_a_backup_that_the_database_refuses_changes_nothing(backup, command, tmp_path):
    with ZipFile(backup) as source, ZipFile(tmp_path / "broken.zip", "w") as broken:
        for name in source.namelist():
            broken.writestr(name, b"" if name == archive.member("core_user") else source.read(name))
    with pytest.raises(CommandError, match="is as it was"):
        command("restore", tmp_path / "broken.zip", "--replace")
    command("backup", tmp_path / "after.zip")
    assert contents(tmp_path / "after.zip") == contents(backup)


def test_restore_overwrites_no_file_of_another_installation(command):
    name = default_storage.save(min(contents(BACKUPS[0])[1]), ContentFile(b"another's"))
    with pytest.raises(CommandError, match=f"{name} would be overwritten"):
        command("restore", BACKUPS[0], "--replace")


def test_a_database_from_a_later_version_is_left_alone(command):
    (recorder := MigrationRecorder(connection)).record_applied("core", "9999_future")
    try:
        with pytest.raises(CommandError, match="later version"):
            command("train", "mwe-baseline", "--project=Pilot")
    finally:
        recorder.record_unapplied("core", "9999_future")


@pytest.fixture
def administrator(people, signed_in):
    User.objects.filter(pk=people.erin.pk).update(is_superuser=True)
    return signed_in("erin")


def test_an_administrator_makes_fetches_and_deletes_one(empty_project, administrator, run_jobs):
    assert b"Waiting its turn" in administrator.post("/backups/", follow=True).content
    run_jobs()
    name = administrator.get("/api/backups/job/").json()["result"]["name"]
    assert name.encode() in administrator.get("/backups/").content
    with ZipFile(io.BytesIO(administrator.get(f"/api/backups/{name}/").getvalue())) as zipped:
        assert b"Pilot" in zipped.read(archive.member("core_project"))
    administrator.post(f"/backups/{name}/remove/")
    assert administrator.get("/api/backups/").json()["results"] == []


def test_only_the_latest_backups_before_upgrades_are_kept(db):
    for name in ("2001-on-request", *(f"200{n}-before-upgrade" for n in (2, 3, 4))):
        default_storage.save(f"backups/{name}.zip", ContentFile(b""))
    stored.make(stored.BEFORE_UPGRADE)
    assert [each.name[:4] for each in stored.listed()][1:] == ["2004", "2003", "2001"]
