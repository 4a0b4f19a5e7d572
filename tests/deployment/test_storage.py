import hashlib
import io
import subprocess
import sys

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from tests.lexicon.lexicons import held
from tests.lexicon.test_catalogue import DUMP, download, publish_dump, site  # noqa: F401
from workbench.core import health, storage, uploads
from workbench.core.downloads import stored_attachment
from workbench.core.errors import UserError
from workbench.core.inputs import ignore_progress


def use_bucket(settings, name, **options):
    bucket = {"BACKEND": "workbench.core.s3.Bucket", "OPTIONS": {"bucket_name": name, **options}}
    settings.STORAGES = settings.STORAGES | {"default": bucket}


@pytest.fixture
def on_s3(s3, settings, tmp_path):
    settings.HOME = tmp_path
    use_bucket(settings, s3.bucket.name, location=tmp_path.name)


@pytest.fixture(params=["disk", "S3"])
def anywhere(request, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    if request.param == "S3":
        request.getfixturevalue("on_s3")


def stored(name, content):
    default_storage.save(name, ContentFile(content))
    return name, hashlib.sha256(content).hexdigest()


def test_a_job_reads_uploads_of_one_name_apart(anywhere):
    name = "树 +%20&.conllu.gz"
    references = uploads.store([ContentFile(text, name) for text in (b"one", b"")])
    with storage.job_copies(ignore_progress):
        files = uploads.input_files(references)
        assert [(f.name, f.path.read_bytes()) for f in files] == [(name, b"one"), (name, b"")]
    assert files[0].path.exists() == storage.on_disk()


def test_only_a_finished_file_replaces_the_stored_one(anywhere):
    place = uploads.reserve("out.txt")
    for text in ("first", "second"):
        with uploads.writing(place) as path:
            path.write_text(text)
    with pytest.raises(ZeroDivisionError), uploads.writing(place) as path:
        path.write_text("half")
        raise ZeroDivisionError
    answer = stored_attachment("out.txt", place["upload"])
    assert (answer.getvalue(), answer["Content-Length"]) == (b"second", "6")
    answer.file_to_stream.close()


def test_a_save_that_breaks_off_leaves_nothing_and_none_overwrites(anywhere):
    class Breaking(io.BytesIO):
        def read(self, size=-1):
            if self.tell():
                raise OSError
            return super().read(size)

    with pytest.raises(OSError):
        default_storage.save("models/a", Breaking(bytes(9_000_000)))
    assert not default_storage.exists("models/a")
    names = [default_storage.save("models/a", ContentFile(text)) for text in (b"1", b"22")]
    assert list(map(default_storage.size, names)) == [1, 2]


def test_a_missing_file_gets_a_message(anywhere):
    with pytest.raises(UserError, match=r"gone\.txt: .* missing"):
        stored_attachment("gone.txt", "uploads/gone.txt")


def test_the_cache_keeps_what_was_used_last_within_its_bound(on_s3, settings):
    settings.MODEL_CACHE_BYTES = 30
    files = [stored(f"models/{letter}", letter.encode() * 10) for letter in "abcd"]
    for file in files[:3]:
        storage.cached_path(*file)
    default_storage.delete("models/a")
    for file in (files[0], files[3]):
        cache = storage.cached_path(*file).parent
    assert sorted(path.read_text()[0] for path in cache.iterdir()) == ["a", "c", "d"]


def test_a_damaged_file_is_not_cached(on_s3):
    file = stored("models/a", b"right")
    default_storage.replace("models/a", ContentFile(b"wrong"))
    with pytest.raises(UserError, match="damaged"):
        storage.cached_path(*file)
    default_storage.replace("models/a", ContentFile(b"right"))
    assert storage.cached_path(*file).read_bytes() == b"right"


def test_scratch_is_cleared_once_its_process_is_dead(settings, tmp_path):
    settings.HOME = tmp_path
    with storage.scratch_folder() as ours:
        (left := ours.with_name("left")).mkdir()
        hold = "import filelock, sys; lock = filelock.FileLock(sys.argv[1]); lock.acquire(); input('.')"
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen([sys.executable, "-c", hold, f"{left}.lock"], **pipes) as other:
            other.stdout.read(1)
            with storage.scratch_folder():
                assert left.exists()
            other.kill()
        with storage.scratch_folder():
            assert ours.exists() and not left.exists()
    assert list(ours.parent.iterdir()) == []


def test_a_bucket_that_is_not_there_fails_as_a_disk_would(s3, settings):
    use_bucket(settings, "no-such-bucket")
    with pytest.raises(OSError, match="NoSuchBucket"):
        default_storage.save("a", ContentFile(b"a"))
    assert "404" in health.Check("storage", storage.check).start().fault(60)


def test_a_download_reaches_its_import_through_the_bucket(on_s3, site, download):  # noqa: F811
    stored("downloads/wiktionary-en/older.xml.bz2", b"")
    publish_dump(site)
    assert download().state == "done" and held().keys() == {"of course"}
    assert default_storage.listdir("downloads/wiktionary-en")[1] == [DUMP.rpartition("/")[2]]
