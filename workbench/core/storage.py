"""Stored files, in the data folder or on S3, for code that needs a path or has made a file."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, cast

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage, default_storage
from django.core.files.utils import validate_file_name
from django.utils.encoding import force_bytes
from filelock import FileLock, Timeout

from workbench.core.errors import InputError
from workbench.core.inputs import InputFile, Progress, ignore_progress
from workbench.core.outages import outage_in

if TYPE_CHECKING:
    from workbench.core.s3 import Bucket

_copy_for_job: ContextVar[Callable[[str], Path]] = ContextVar("copy_for_job")


class Disk(FileSystemStorage):
    """Like S3, it shows a file only once all of it is safely written."""

    def _save(self, name: str, content: File) -> str:
        path = Path(self.path(name))
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(Path(self.location)) as folder:
            with (draft := folder / "draft").open("wb") as file:
                file.writelines(map(force_bytes, content.chunks()))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        return name

    replace = _save


def on_disk() -> bool:
    return isinstance(default_storage, FileSystemStorage)


@contextmanager
def job_copies(progress: Progress) -> Iterator[None]:
    """The time for which the paths of `local_path` last."""
    with ExitStack() as stack:

        def copy(name: str) -> Path:
            return _download(name, stack.enter_context(scratch_folder()), progress)

        stack.callback(_copy_for_job.reset, _copy_for_job.set(copy))
        yield


def local_path(name: str) -> Path:
    """A stored file, to be read under its own name until the job ends."""
    return Path(default_storage.path(name)) if on_disk() else _copy_for_job.get()(name)


def cached_path(name: str, checksum: str) -> Path:
    """A stored file that is read again and again, and whose SHA-256 sum is known."""
    if on_disk():
        return Path(default_storage.path(name))
    path = settings.HOME / "cache" / checksum
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        with scratch_folder() as folder:
            copy = _download(name, folder, ignore_progress)
            if InputFile(copy).checksum() != checksum:
                raise InputError(copy.name, "the stored file is damaged: its checksum is wrong.")
            copy.replace(path)
    path.touch()
    _trim(path.parent)
    return path


@contextmanager
def saving(name: str) -> Iterator[Path]:
    """A path to write to. If the block ends well, its file is stored in place of any other."""
    with scratch_folder() as folder:
        yield (draft := folder / PurePosixPath(name).name)
        save(name, draft)


def save(name: str, path: Path) -> None:
    with reporting(name, "cannot be stored"), path.open("rb") as stream:
        put(name, stream)


def put(name: str, stream: IO[bytes]) -> None:
    with reporting(name, "cannot be stored"):
        validate_file_name(name, allow_relative_path=True)
        cast("Disk | Bucket", default_storage).replace(name, File(stream))


def open_file(name: str) -> File:
    with reporting(name, "cannot be read"):
        return default_storage.open(name)


def check() -> None:
    if on_disk():
        Path(settings.MEDIA_ROOT).mkdir(exist_ok=True)
        with tempfile.TemporaryFile(dir=settings.MEDIA_ROOT) as probe:
            probe.write(b"Is there room?")
    else:
        cast("Bucket", default_storage).check()


@contextmanager
def scratch_folder(within: Path | None = None) -> Iterator[Path]:
    """In the data folder, as /tmp is often too small. A killed process's is removed by the next."""
    root = (within or settings.HOME) / "scratch"
    root.mkdir(exist_ok=True)
    for other in filter(Path.is_dir, root.iterdir()):
        with suppress(Timeout), _holding(other):
            pass
    with _holding(folder := root / uuid.uuid4().hex):
        folder.mkdir()
        yield folder


@contextmanager
def _holding(folder: Path) -> Iterator[None]:
    lock = folder.with_suffix(".lock")
    with FileLock(lock, timeout=0):
        try:
            yield
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                lock.unlink()


@contextmanager
def reporting(name: str, what: str) -> Iterator[None]:
    """Turn a failure into a message that names the file. An outage has its own."""
    try:
        yield
    except OSError as error:
        if outage_in(error):
            raise
        missing = isinstance(error, FileNotFoundError)
        cause = "it is missing from the stored files" if missing else error.strerror
        raise InputError(PurePosixPath(name).name, f"{what}: {cause}.") from None


def _download(name: str, folder: Path, progress: Progress) -> Path:
    path = folder / PurePosixPath(name).name
    with reporting(name, "cannot be read"):
        cast("Bucket", default_storage).download(name, path, progress)
    return path


def _trim(cache: Path) -> None:
    """Drop what was used longest ago. Two files always stay: another worker may be opening one."""
    with suppress(FileNotFoundError):
        paths, total = sorted(cache.iterdir(), key=lambda path: -path.stat().st_mtime_ns), 0
        for rank, path in enumerate(paths):
            total += path.stat().st_size
            if rank >= 2 and total > settings.MODEL_CACHE_BYTES:
                path.unlink()
