"""Stored files in an S3 bucket, which fails as a disk does: with an OSError."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage

from workbench.core.inputs import CHUNK_BYTES, Progress


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response.get("Error", {}).get("Code")
        number = errno.ENOENT if code == "NoSuchKey" else errno.EIO
        raise OSError(number, f"the S3 server answered {code}") from error
    except (BotoCoreError, Boto3Error) as error:
        raise OSError(errno.EIO, f"S3 is out of reach ({type(error).__name__})") from error


class Bucket(S3Storage):
    """The address and the keys come from boto's own environment variables."""

    client_config = Config(
        connect_timeout=5,
        retries={"mode": "standard"},
        # Many servers other than Amazon's refuse the newer checksums.
        request_checksum_calculation="when_required",
    )
    # A type that is guessed marks a .gz file as an encoding, which some servers undo.
    object_parameters = {"ContentType": "application/octet-stream"}
    file_overwrite = False
    max_memory_size = 1 << 24

    _save = replace = _as_os_error()(S3Storage._save)
    delete = _as_os_error()(S3Storage.delete)
    exists = _as_os_error()(S3Storage.exists)
    listdir = _as_os_error()(S3Storage.listdir)
    size = _as_os_error()(S3Storage.size)
    get_modified_time = _as_os_error()(S3Storage.get_modified_time)

    @_as_os_error()
    def _open(self, name: str, mode: str = "rb") -> Any:
        return super()._open(name, mode).open()

    @_as_os_error()
    def download(self, name: str, path: Path, progress: Progress) -> None:
        answer = self.bucket.Object(self._normalize_name(name)).get()
        with answer["Body"], path.open("wb") as file:
            for done in accumulate(map(file.write, answer["Body"].iter_chunks(CHUNK_BYTES))):
                progress(done, answer["ContentLength"])

    @_as_os_error()
    def check(self) -> None:
        self.bucket.meta.client.head_bucket(Bucket=self.bucket_name)
