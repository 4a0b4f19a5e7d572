"""A small disk that a test can fill, without touching the computer's own. It takes root."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.installation import on_postgresql

SIZE = "160m"


@contextmanager
def small_disk():
    with tempfile.TemporaryDirectory(prefix="disk_") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={SIZE}", "tmpfs", folder]
        if subprocess.run(mount, capture_output=True).returncode:
            pytest.skip("No tmpfs can be mounted")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def tablespace_on(disk):
    """Gives its name. PostgreSQL must run on this computer, as `postgres`."""
    (folder := disk / "tables").mkdir()
    shutil.chown(folder, "postgres")
    on_postgresql(f"CREATE TABLESPACE {disk.name} LOCATION '{folder}'")
    try:
        yield disk.name
    finally:
        on_postgresql(f"DROP TABLESPACE {disk.name}")


@contextmanager
def filled(disk, leaving):
    filler = disk / "filler"
    try:
        with filler.open("wb", buffering=0) as stream:
            with suppress(OSError):
                while stream.write(bytes(1 << 20)):
                    pass
            stream.truncate(stream.tell() - leaving)
        yield
    finally:
        filler.unlink()
